package popcorn.pir.seal;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import org.jspecify.annotations.Nullable;

/**
 * The part of SEAL's C API that we call. Each function returns an HRESULT, a C {@code long}, of which the low 32 bits
 * carry the code. A {@code bool} is passed as a byte, and a null memory pool means SEAL's global one.
 */
interface SealC extends com.sun.jna.Library {
    int Version_Major(byte[] result);

    int Version_Minor(byte[] result);

    int Version_Patch(byte[] result);

    int Modulus_Create1(long value, PointerByReference modulus);

    int Modulus_Destroy(Pointer modulus);

    int EncParams_Create1(byte scheme, PointerByReference parameters);

    int EncParams_SetPolyModulusDegree(Pointer parameters, long degree);

    int EncParams_SetCoeffModulus(Pointer parameters, long length, Pointer[] moduli);

    int EncParams_SetPlainModulus2(Pointer parameters, long modulus);

    int EncParams_Destroy(Pointer parameters);

    int SEALContext_Create(Pointer parameters, byte expandChain, int securityBits, PointerByReference context);

    int SEALContext_ParametersSet(Pointer context, byte[] set);

    int KeyGenerator_Create1(Pointer context, PointerByReference generator);

    int KeyGenerator_SecretKey(Pointer generator, PointerByReference key);

    int KeyGenerator_CreateGaloisKeysFromElts(
            Pointer generator, long count, int[] elements, byte seeded, PointerByReference keys);

    int KeyGenerator_Destroy(Pointer generator);

    int SecretKey_Destroy(Pointer key);

    int KSwitchKeys_Create1(PointerByReference keys);

    int KSwitchKeys_SaveSize(Pointer keys, byte compression, long[] size);

    int KSwitchKeys_Save(Pointer keys, byte[] out, long size, byte compression, long[] written);

    int KSwitchKeys_Load(Pointer keys, Pointer context, byte[] in, long size, long[] read);

    int KSwitchKeys_Destroy(Pointer keys);

    int Plaintext_Create1(@Nullable Pointer pool, PointerByReference plaintext);

    int Plaintext_Set4(Pointer plaintext, long count, long[] coefficients);

    int Plaintext_CoeffCount(Pointer plaintext, long[] count);

    int Plaintext_SaveSize(Pointer plaintext, byte compression, long[] size);

    int Plaintext_Save(Pointer plaintext, byte[] out, long size, byte compression, long[] written);

    int Plaintext_Destroy(Pointer plaintext);

    int Ciphertext_Create1(@Nullable Pointer pool, PointerByReference ciphertext);

    int Ciphertext_SaveSize(Pointer ciphertext, byte compression, long[] size);

    int Ciphertext_Save(Pointer ciphertext, byte[] out, long size, byte compression, long[] written);

    int Ciphertext_Load(Pointer ciphertext, Pointer context, byte[] in, long size, long[] read);

    int Ciphertext_Destroy(Pointer ciphertext);

    int Encryptor_Create(Pointer context, @Nullable Pointer publicKey, Pointer secretKey, PointerByReference encryptor);

    int Encryptor_EncryptSymmetric(
            Pointer encryptor, Pointer plaintext, byte seeded, Pointer out, @Nullable Pointer pool);

    int Encryptor_Destroy(Pointer encryptor);

    int Decryptor_Create(Pointer context, Pointer secretKey, PointerByReference decryptor);

    int Decryptor_Decrypt(Pointer decryptor, Pointer ciphertext, Pointer out);

    int Decryptor_Destroy(Pointer decryptor);

    int Evaluator_Create(Pointer context, PointerByReference evaluator);

    int Evaluator_Add(Pointer evaluator, Pointer first, Pointer second, Pointer out);

    int Evaluator_Sub(Pointer evaluator, Pointer first, Pointer second, Pointer out);

    int Evaluator_MultiplyPlain(
            Pointer evaluator, Pointer ciphertext, Pointer plaintext, Pointer out, @Nullable Pointer pool);

    int Evaluator_ApplyGalois(
            Pointer evaluator, Pointer ciphertext, int element, Pointer keys, Pointer out, @Nullable Pointer pool);

    int Evaluator_ModSwitchToNext1(Pointer evaluator, Pointer ciphertext, Pointer out, @Nullable Pointer pool);
}
