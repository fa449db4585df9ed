package popcorn.plan;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import popcorn.core.layout.Layout;

/**
 * What a kind of machine can do and what it costs.
 *
 * @param readBps sequential reading of slices
 * @param replyWriteBps writing of replies that do not fit in memory
 * @param replyReadBps reading them back
 * @param egressBps the cap on traffic to the internet; null for none
 * @param usdPerHour under the site's commitment and discount; null if unpriced
 * @param xor the whole machine's throughput
 * @param xorEstimated whether {@code xor} was scaled from another machine's measurements
 * @param serving as it is stored; read it through {@link #servingCost}
 */
public record MachineType(
        String name,
        @Nullable String arch,
        int vcpus,
        int cores,
        long memoryBytes,
        long storageBytes,
        double readBps,
        double replyWriteBps,
        double replyReadBps,
        @Nullable Double egressBps,
        @Nullable Double usdPerHour,
        @Nullable Double onDemandUsdPerHour,
        List<XorRate> xor,
        boolean xorEstimated,
        @Nullable ServingCost serving,
        String source) {

    /** What a type may be called. */
    public static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.+ -]{0,62}");

    /** Throughput at one batch size, counted as batch x library bits a second. */
    public record XorRate(int batch, double gbps) {
        double secondsPerBit() {
            return batch / (gbps * 1e9);
        }
    }

    public static MachineType named(String name, List<MachineType> types) {
        return types.stream()
                .filter(type -> type.name.equals(name))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("machine type '%s' is not in machine_types".formatted(name)));
    }

    /** Memory for replies. The rest is for the JVM, stripe buffers and the page cache. */
    public long replyMemoryBytes() {
        return memoryBytes / 2;
    }

    public double waitingReplyBytes() {
        return Layout.WAITING_REPLY_SHARE * replyMemoryBytes();
    }

    public ServingCost servingCost() {
        return Objects.requireNonNullElse(serving, ServingCost.UNSTATED);
    }

    /**
     * The time to answer a batch over so many bytes of library. Between known batch sizes the time is interpolated,
     * not the rate, so a larger batch never comes out quicker; past the last one the rate is taken to stay.
     */
    public double xorSeconds(double batch, double libraryBytes) {
        double bits = 8 * libraryBytes;
        XorRate below = xor.getFirst();
        if (batch <= below.batch()) {
            return bits * below.secondsPerBit();
        }
        for (XorRate above : xor) {
            if (batch <= above.batch()) {
                double along = (batch - below.batch()) / (above.batch() - below.batch());
                return bits * (below.secondsPerBit() + along * (above.secondsPerBit() - below.secondsPerBit()));
            }
            below = above;
        }
        return bits * below.secondsPerBit() * batch / below.batch();
    }

    public MachineType withStorage(long bytes) {
        return new MachineType(
                name,
                arch,
                vcpus,
                cores,
                memoryBytes,
                bytes,
                readBps,
                replyWriteBps,
                replyReadBps,
                egressBps,
                usdPerHour,
                onDemandUsdPerHour,
                xor,
                xorEstimated,
                serving,
                source);
    }
}
