package popcorn.engine.kernel;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The memory of a {@link Matrix}, as little-endian bytes.
 *
 * <p>Vectors load from there through a {@code MemorySegment}. Java 21 has that class as a preview, and code that names it
 * would run on no later Java, so it is reached through method handles.
 */
record MatrixMemory(ByteBuffer bytes, Object segment) {
    static final Class<?> SEGMENT;
    private static final MethodHandle WRAP;

    static {
        try {
            SEGMENT = Class.forName("java.lang.foreign.MemorySegment");
            WRAP = MethodHandles.publicLookup()
                    .findStatic(SEGMENT, "ofBuffer", MethodType.methodType(SEGMENT, Buffer.class))
                    .asType(MethodType.methodType(Object.class, ByteBuffer.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java has no memory segments", e);
        }
    }

    /** Of all of a buffer. */
    static MatrixMemory of(ByteBuffer buffer) {
        ByteBuffer bytes = buffer.duplicate().clear().order(ByteOrder.LITTLE_ENDIAN);
        try {
            return new MatrixMemory(bytes, (Object) WRAP.invokeExact(bytes));
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
