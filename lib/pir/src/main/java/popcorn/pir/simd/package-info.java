/** What this JVM and this processor can run fast: the Vector API, and the native kernel. Both kernels, XOR and homomorphic, ask here. */
package popcorn.pir.simd;
