package popcorn.pir.simd;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Optional;

/** Calls through the foreign function API, from Java 22. Code that is compiled for 21 can name that API only by reflection. */
final class ForeignLinkage implements Linkage {
    static final int FIRST_JAVA = 22;

    private final Class<?> segment = type("MemorySegment");
    private final MethodHandle addressOf;
    private final MethodHandle view;
    private final Exports exports;

    ForeignLinkage(String library) throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        addressOf = MethodHandles.filterReturnValue(
                lookup.findStatic(segment, "ofBuffer", methodType(segment, Buffer.class)),
                lookup.findVirtual(segment, "address", methodType(long.class)));
        view = MethodHandles.filterReturnValue(
                MethodHandles.filterArguments(
                        lookup.findVirtual(segment, "reinterpret", methodType(segment, long.class)),
                        0,
                        lookup.findStatic(segment, "ofAddress", methodType(segment, long.class))),
                lookup.findVirtual(segment, "asByteBuffer", methodType(ByteBuffer.class)));

        Object symbols = type("SymbolLookup")
                .getMethod("libraryLookup", String.class, type("Arena"))
                .invoke(null, library, type("Arena").getMethod("global").invoke(null));
        var functions = new HashMap<String, MethodHandle>();
        for (Method method : Exports.class.getMethods()) {
            functions.put(method.getName(), downcall(symbols, method));
        }
        exports = (Exports) Proxy.newProxyInstance(
                Exports.class.getClassLoader(),
                new Class<?>[] {Exports.class},
                (proxy, method, arguments) ->
                        requireNonNull(functions.get(method.getName())).invokeExact(arguments));
    }

    private static Class<?> type(String name) throws ClassNotFoundException {
        return Class.forName("java.lang.foreign." + name);
    }

    /** It takes its arguments in an array. */
    private MethodHandle downcall(Object symbols, Method method) throws ReflectiveOperationException {
        Object symbol = ((Optional<?>)
                        type("SymbolLookup").getMethod("find", String.class).invoke(symbols, method.getName()))
                .orElseThrow(() -> new UnsatisfiedLinkError("it has no " + method.getName()));
        Class<?> layout = type("MemoryLayout");
        Object parameters = Array.newInstance(layout, method.getParameterCount());
        for (int i = 0; i < method.getParameterCount(); i++) {
            Array.set(parameters, i, layoutOf(method.getParameterTypes()[i]));
        }
        Class<?> descriptor = type("FunctionDescriptor");
        Object signature = method.getReturnType() == void.class
                ? descriptor.getMethod("ofVoid", layout.arrayType()).invoke(null, parameters)
                : descriptor
                        .getMethod("of", layout, layout.arrayType())
                        .invoke(null, layoutOf(method.getReturnType()), parameters);
        Class<?> linker = type("Linker");
        Object options = Array.newInstance(type("Linker$Option"), 0);
        return ((MethodHandle) linker.getMethod("downcallHandle", segment, descriptor, options.getClass())
                        .invoke(linker.getMethod("nativeLinker").invoke(null), symbol, signature, options))
                .asSpreader(Object[].class, method.getParameterCount())
                .asType(methodType(Object.class, Object[].class));
    }

    private static Object layoutOf(Class<?> primitive) throws ReflectiveOperationException {
        return type("ValueLayout")
                .getField("JAVA_" + primitive.getName().toUpperCase(Locale.ROOT))
                .get(null);
    }

    @Override
    public Exports exports() {
        return exports;
    }

    @Override
    public long addressOf(ByteBuffer buffer) {
        try {
            return (long) addressOf.invoke(buffer) - buffer.position();
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public ByteBuffer view(long address, int bytes) {
        try {
            return (ByteBuffer) view.invoke(address, (long) bytes);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
