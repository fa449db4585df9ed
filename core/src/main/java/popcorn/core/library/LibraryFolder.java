package popcorn.core.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import popcorn.core.BadInputException;
import popcorn.core.io.InputFiles;
import popcorn.core.io.Json;

/** A packed library on disk. Operators get {@code public/}; only the distributor holds {@code secret/}. */
public record LibraryFolder(Path root) {
    private static final int KEY_TABLE_VERSION = 1;

    /** The file of content keys: base64 of every object's key, in order. */
    public record KeyTableFile(int formatVersion, Generation generation, String keys) {
        @Override
        public String toString() {
            return "KeyTableFile";
        }
    }

    public Path slice(int slice) {
        return root.resolve(String.format(Locale.ROOT, "public/slices/%06d.slice", slice));
    }

    public Path signingKey() {
        return root.resolve("secret/signing-key.json");
    }

    public Path contentKeys() {
        return root.resolve("secret/content-keys.json");
    }

    private Path manifest(String extension) {
        return root.resolve("public/manifest." + extension);
    }

    public void createFolders() throws IOException {
        Files.createDirectories(root.resolve("public/slices"));
        Files.createDirectory(root.resolve("secret"), ownerOnly(root, "rwx------"));
    }

    public ManifestKey readManifestKey() {
        if (!Files.exists(manifest("json"))) {
            throw new BadInputException(
                    "%s is not a packed library: it has no public/manifest.json. Make one with 'popcorn pack'."
                            .formatted(root));
        }
        try {
            return new ManifestKey(new String(InputFiles.read(manifest("pub"), 1 << 20), UTF_8).strip());
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    "%s: %s. Copy the library again.".formatted(manifest("pub"), e.getMessage()), e);
        }
    }

    public SignedManifest readManifest() {
        ManifestKey key = readManifestKey();
        return SignedManifest.verify(
                InputFiles.read(manifest("sig"), 1 << 20),
                InputFiles.read(manifest("json"), Json.MAX_BYTES),
                key,
                manifest("json").toString());
    }

    public void writeManifest(SignedManifest signed, ManifestKey key) throws IOException {
        writeNew(manifest("json"), signed.json());
        writeNew(manifest("sig"), signed.signature());
        writeNew(manifest("pub"), (key.base64() + "\n").getBytes(UTF_8));
    }

    /** Every object's content key, end to end. */
    public byte[] readContentKeys(Manifest manifest) {
        KeyTableFile table = Json.read(contentKeys(), KeyTableFile.class, "key table", KEY_TABLE_VERSION);
        String mismatch = "%s does not belong to this manifest. Use the secret folder that was packed with it."
                .formatted(contentKeys());
        byte[] keys;
        try {
            keys = Base64.getDecoder().decode(table.keys());
        } catch (IllegalArgumentException e) {
            throw new BadInputException(mismatch, e);
        }
        if (!table.generation().equals(manifest.generation())
                || keys.length != manifest.layout().objects() * ContentKey.BYTES) {
            throw new BadInputException(mismatch);
        }
        return keys;
    }

    public void writeContentKeys(Generation generation, List<ContentKey> keys) throws IOException {
        ByteBuffer table = ByteBuffer.allocate(keys.size() * ContentKey.BYTES);
        keys.forEach(key -> table.put(key.reveal()));
        var file = new KeyTableFile(
                KEY_TABLE_VERSION, generation, Base64.getEncoder().encodeToString(table.array()));
        writeSecret(contentKeys(), Json.write(file).getBytes(UTF_8));
    }

    static void writeSecret(Path file, byte[] bytes) throws IOException {
        writeNew(file, bytes, ownerOnly(file, "rw-------"));
    }

    private static void writeNew(Path file, byte[] bytes, FileAttribute<?>... attributes) throws IOException {
        Files.write(Files.createFile(file, attributes), bytes, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    }

    private static FileAttribute<?>[] ownerOnly(Path path, String permissions) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }
}
