package popcorn.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import popcorn.base.BadInputException;
import popcorn.base.io.Staged;
import popcorn.client.internal.download.Download;
import popcorn.client.internal.download.Target;

/** Several titles on their way to files. Every round is fetched before any verdict is looked at, or a failure would show. */
final class SetDownload implements AutoCloseable {
    private final PopcornClient client;
    private final Map<Title, Path> files;
    private final Map<Title, Staged> staged = new HashMap<>();
    private final List<Download> downloads = new ArrayList<>();

    SetDownload(PopcornClient client, Map<Title, Path> files) {
        this.client = client;
        this.files = files;
    }

    /** They follow from the titles' classes, and not from the order that the titles were named in. */
    private static List<List<Title>> rounds(Collection<Title> titles) {
        var rounds = new ArrayList<List<Title>>();
        long parts = 0;
        for (Title title : titles.stream()
                .sorted(Comparator.<Title>comparingInt(each -> each.entry.lengthClass())
                        .thenComparingInt(Title::parts))
                .toList()) {
            parts += title.parts();
            if (rounds.isEmpty()
                    || title.entry.lengthClass()
                            != rounds.getLast().getFirst().entry.lengthClass()
                    || parts
                            > Target.mostPartsOfSet(
                                    title.entry.catalog().manifest().mode())) {
                rounds.add(new ArrayList<>());
                parts = title.parts();
            }
            rounds.getLast().add(title);
        }
        return rounds;
    }

    List<Delivery> run() throws IOException, InterruptedException {
        if (files.values().stream()
                        .map(file -> file.toAbsolutePath().normalize())
                        .distinct()
                        .count()
                < files.size()) {
            throw new BadInputException("two of these titles would be saved as one file. Nothing was asked for.");
        }
        files.forEach((title, file) -> staged.put(title, Staged.file(file)));
        List<List<Title>> rounds = rounds(files.keySet());
        for (List<Title> round : rounds) {
            Download download = client.start(
                    round,
                    requireNonNull(
                            requireNonNull(staged.get(round.getFirst())).path().getParent()),
                    (chunks, ofChunks) -> {});
            downloads.add(download);
            try {
                download.await(() -> !download.fetching());
            } catch (InterruptedException e) {
                download.cancel();
                throw e;
            }
        }
        var deliveries = new ArrayList<Delivery>();
        for (Download download : downloads) {
            deliveries.add(new Delivery(download.result(), download.decoder()));
        }
        for (int round = 0; round < rounds.size(); round++) {
            for (int title = 0; title < rounds.get(round).size(); title++) {
                requireNonNull(staged.get(rounds.get(round).get(title)))
                        .commit(downloads.get(round).content(title));
            }
        }
        return deliveries;
    }

    @Override
    public void close() {
        downloads.forEach(Download::discard);
        staged.values().forEach(Staged::close);
    }
}
