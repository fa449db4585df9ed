package popcorn.packager;

import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import popcorn.core.BadInputException;
import popcorn.core.io.InputFiles;
import popcorn.core.plan.Library;
import popcorn.core.units.Figures;

/** A file to be packed, as it was when packing began. */
record Source(String title, Path file, long bytes, FileTime modified) {

    /** The folder's files, in order of title. They may have changed since the plan was made, so long as they fit. */
    static List<Source> allIn(Path folder, Library library) {
        if (!Files.isDirectory(folder)) {
            throw new BadInputException("%s is not a folder. Say where the files are with --files.".formatted(folder));
        }
        SortedMap<String, Path> files = InputFiles.titlesIn(folder);
        if (library.folder() != null) {
            library.entries().stream()
                    .filter(entry -> !files.containsKey(entry.name()))
                    .findFirst()
                    .ifPresent(entry -> {
                        throw new BadInputException("'%s' is in the plan but not in %s. Put it back, or plan again."
                                .formatted(entry.name(), folder));
                    });
        }
        if (files.isEmpty() || files.size() > library.objects()) {
            throw new BadInputException("%s has %s, and the plan has room for 1 to %d. Plan again."
                    .formatted(folder, Figures.count(files.size(), "file"), library.objects()));
        }
        var sources = new ArrayList<Source>();
        long room = (long) library.slices() * library.chunkBytes();
        files.forEach((title, file) -> {
            try (FileChannel readable = FileChannel.open(file)) {
                if (readable.size() > room) {
                    throw new BadInputException("%s has %d bytes, and the plan's objects hold %d. Plan again."
                            .formatted(file, readable.size(), room));
                }
                sources.add(new Source(title, file, readable.size(), Files.getLastModifiedTime(file)));
            } catch (IOException e) {
                throw new BadInputException("cannot read %s.".formatted(InputFiles.describe(e)), e);
            }
        });
        return sources;
    }

    /** Fills the array from an offset in the file, with zeros past its end. */
    void read(long offset, byte[] into) throws IOException {
        int length = Math.clamp(bytes - offset, 0, into.length);
        Arrays.fill(into, length, into.length, (byte) 0);
        if (length > 0) {
            try (var in = new RandomAccessFile(file.toFile(), "r")) {
                in.seek(offset);
                in.readFully(into, 0, length);
            } catch (EOFException e) {
                throw changed();
            }
        }
    }

    void requireUnchanged() throws IOException {
        if (Files.size(file) != bytes || !Files.getLastModifiedTime(file).equals(modified)) {
            throw changed();
        }
    }

    private IOException changed() {
        return new IOException(file + " changed while it was being packed. Pack again.");
    }
}
