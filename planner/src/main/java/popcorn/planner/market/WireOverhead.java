package popcorn.planner.market;

/** What replies come to on the wire, in full IPv4 packets with TCP timestamps and full TLS 1.3 records. */
public final class WireOverhead {
    private static final double PACKET_BYTES = 1500;
    private static final double IP_AND_TCP_BYTES = 52;
    private static final double RECORD_BYTES = 16_384;
    private static final double TLS_BYTES = 22;

    /** Header, checksum, preamble and the gap between frames. */
    private static final double ETHERNET_BYTES = 38;

    private WireOverhead() {}

    /** The bytes that a meter of packets counts. */
    public static double withHeaders(double payloadBytes) {
        return payloadBytes * (1 + TLS_BYTES / RECORD_BYTES) * PACKET_BYTES / (PACKET_BYTES - IP_AND_TCP_BYTES);
    }

    /** The payload that a port carries. */
    static double goodputBps(double lineRateBps) {
        return lineRateBps / withHeaders(1 + ETHERNET_BYTES / PACKET_BYTES);
    }
}
