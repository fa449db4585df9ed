/** Whether this JVM can run the Vector API fast. Both kernels, XOR and homomorphic, ask here. */
package popcorn.pir.simd;
