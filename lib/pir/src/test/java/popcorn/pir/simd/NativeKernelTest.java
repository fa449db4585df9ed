package popcorn.pir.simd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeKernelTest {
    private static NativeKernel.Loaded loaded() {
        assumeTrue(NativeKernel.get() instanceof NativeKernel.Loaded);
        return (NativeKernel.Loaded) NativeKernel.get();
    }

    /** So that the tests of its loops cannot all be skipped unnoticed. */
    @Test
    void itHasEveryFormThatLinuxSaysThisProcessorCanRun() throws IOException {
        Path info = Path.of("/proc/cpuinfo");
        assumeTrue(Files.exists(info));
        List<String> flags = List.of(Files.readString(info).split("\\s+", -1));
        assumeTrue(flags.contains("avx2"));
        assertThat(NativeKernel.get()).isInstanceOf(NativeKernel.Loaded.class);
        assertThat(loaded().forms()).hasSize(!flags.contains("gfni") ? 1 : flags.contains("avx512bw") ? 3 : 2);
        assertThat(loaded().linkage)
                .isInstanceOf(Runtime.version().feature() == 21 ? JnaLinkage.class : ForeignLinkage.class);
    }

    @ParameterizedTest
    @CsvSource({
        "'',a C compiler",
        "none,POPCORN_KERNEL_LIB is none",
        "/nonexistent.so,cannot be loaded",
        "pom.xml,cannot be loaded"
    })
    void anAbsentLibrarySaysWhy(String file, String why) {
        assertThat(NativeKernel.Loaded.load(file))
                .isInstanceOfSatisfying(
                        NativeKernel.Absent.class,
                        absent -> assertThat(absent.reason()).contains(why).doesNotContain("\n"));
    }

    @Test
    void noAddressIsGivenOutsideItsMemoryOrAfterItIsFreed() {
        NativeKernel.Loaded kernel = loaded();
        var memory = new NativeMemory(kernel, 100);
        ByteBuffer view = memory.view(10, 90).position(7);
        assertThat(kernel.address(view, 5, 85)).isEqualTo(memory.address() + 15);
        assertThatThrownBy(() -> kernel.address(view, 5, 86)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> kernel.address(ByteBuffer.allocate(8), 0, 8)).hasMessageContaining("heap");
        assertThatThrownBy(() -> memory.address(1, 100)).isInstanceOf(IndexOutOfBoundsException.class);
        memory.close();
        memory.close();
        assertThatThrownBy(memory::address).hasMessageContaining("freed");
    }
}
