package popcorn.pir.simd;

/** The instruction sets for which the native XOR product is compiled, slowest first. kernel.h has the same order. */
public enum Form {
    AVX2("AVX2"),
    GFNI_256("256-bit GFNI"),
    GFNI_512("512-bit GFNI");

    private final String description;

    Form(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    /** Its number in the native library. */
    @SuppressWarnings("EnumOrdinal")
    public int code() {
        return ordinal();
    }
}
