package popcorn.engine.kernel;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The sizes of one core's data caches. */
record Caches(int level1Bytes, int level2Bytes) {
    private static final Caches MODEST = new Caches(32 << 10, 512 << 10);

    /** Asks Linux, and elsewhere assumes modest sizes. */
    static Caches detect() {
        try {
            return new Caches(Math.max(MODEST.level1Bytes / 2, bytes(0)), Math.max(MODEST.level2Bytes / 2, bytes(2)));
        } catch (IOException | NumberFormatException e) {
            return MODEST;
        }
    }

    private static int bytes(int index) throws IOException {
        String size = Files.readString(Path.of("/sys/devices/system/cpu/cpu0/cache/index" + index + "/size"));
        return Integer.parseInt(size.strip().replace("K", "")) << 10;
    }
}
