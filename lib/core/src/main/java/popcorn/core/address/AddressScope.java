package popcorn.core.address;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Optional;

/** How far away an address may be, nearest first. No name is ever looked up, since whoever owns a name chooses its address. */
public enum AddressScope {
    LOOPBACK,
    PRIVATE,
    PUBLIC;

    private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";

    /** A name counts as public. */
    public static AddressScope ofHost(String host) {
        return isLoopback(host)
                ? LOOPBACK
                : ofLiteral(host.replaceAll("^\\[|]$", "")).orElse(PUBLIC);
    }

    public static boolean isLoopback(String host) {
        return host.matches("127(\\.\\d{1,3}){3}|\\[?::1]?|localhost");
    }

    /** Nothing for what is not an address, or is one that no peer can have, such as a link-local or a multicast one. */
    public static Optional<AddressScope> ofLiteral(String text) {
        return parse(text).flatMap(AddressScope::of);
    }

    static Optional<InetAddress> parse(String text) {
        boolean four = text.matches("%s(\\.%<s){3}".formatted(OCTET));
        if (!four && !text.matches("[\\p{XDigit}:]{2,39}")) {
            return Optional.empty();
        }
        try {
            return Optional.of(InetAddress.getByName(four ? text : "[" + text + "]"));
        } catch (UnknownHostException malformed) {
            return Optional.empty();
        }
    }

    private static Optional<AddressScope> of(InetAddress address) {
        int high = ByteBuffer.wrap(address.getAddress()).getChar();
        if (address.isLoopbackAddress()) {
            return Optional.of(LOOPBACK);
        }
        if (address instanceof Inet4Address) {
            // 100.64/10 is behind a carrier's NAT, and 198.18/15 is for laboratories.
            boolean inside = address.isSiteLocalAddress() || high >> 6 == 0x6440 >> 6 || high >> 1 == 0xc612 >> 1;
            return Optional.of(inside ? PRIVATE : PUBLIC)
                    .filter(scope -> high >= 0x0100 && high < 0xe000 && !address.isLinkLocalAddress());
        }
        // fc00::/7 is local. Of the global 2000::/3, 2002::/16 wraps any IPv4 address.
        return high >> 9 == 0xfc00 >> 9
                ? Optional.of(PRIVATE)
                : Optional.of(PUBLIC).filter(scope -> high >> 13 == 1 && high != 0x2002);
    }

    /** Whether nobody on the way can read or change what is sent there: it is under TLS, or on this computer. Browsers ask the same. */
    public static boolean isSecure(URI address) {
        return address.getHost() != null
                && ("https".equals(address.getScheme())
                        || ("http".equals(address.getScheme()) && isLoopback(address.getHost())));
    }
}
