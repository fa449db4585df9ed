package popcorn.base.io;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Objects;
import popcorn.base.BadInputException;

/** Reads the user's files, and says in plain words why one cannot be read. */
public final class InputFiles {
    private InputFiles() {}

    /** Reads a whole file, which may be a pipe. */
    public static byte[] read(Path file, int maxBytes) {
        if (Files.isDirectory(file)) {
            throw new BadInputException("%s is a folder. Name a file.".formatted(file));
        }
        try (InputStream in = Files.newInputStream(file)) {
            if (Files.size(file) <= maxBytes) {
                byte[] bytes = in.readNBytes(maxBytes + 1);
                if (bytes.length <= maxBytes) {
                    return bytes;
                }
            }
            throw new BadInputException("%s is larger than the limit of %d MiB. Check that it is the right file."
                    .formatted(file, maxBytes >> 20));
        } catch (IOException e) {
            throw new BadInputException("cannot read %s: %s. Check the path.".formatted(file, reason(e)), e);
        }
    }

    /** The failure in plain words, with the file's name where it is known. */
    public static String describe(IOException e) {
        return e instanceof FileSystemException failure ? failure.getFile() + ": " + reason(e) : reason(e);
    }

    public static String reason(IOException e) {
        return switch (e) {
            case NoSuchFileException missing -> "no such file or folder";
            case AccessDeniedException denied -> "permission denied";
            case FileAlreadyExistsException exists -> "it exists already";
            case DirectoryNotEmptyException full -> "the folder is not empty";
            case NotDirectoryException file -> "it is not a folder";
            case FileSystemLoopException loop -> "it links to a folder that holds it";
            case FileSystemException other ->
                Objects.requireNonNullElse(other.getReason(), other.getClass().getSimpleName());
            default -> Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName());
        };
    }
}
