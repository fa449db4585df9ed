package popcorn.cli.watch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import popcorn.base.text.Suggestions;
import popcorn.base.text.Table;
import popcorn.base.units.Bytes;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.TableOrJson;
import popcorn.client.PopcornClient;
import popcorn.client.Title;

@Command(name = "list", description = "Show the library's titles.")
public final class ListCommand extends ViewerCommand {
    @Parameters(
            paramLabel = "WORD",
            description = "Show only titles with all these words. The search is done here, and no server sees it.")
    private List<String> words = new ArrayList<>();

    @Mixin
    private TableOrJson format;

    record Entry(int id, String name, long bytes, @Nullable Double seconds, int parts, int anonymity) {}

    record Listed(String manifest, List<Entry> titles) {}

    @Override
    protected int call(PopcornClient client) {
        List<Entry> entries = client.search(String.join(" ", words)).stream()
                .sorted(Comparator.comparingInt(Title::id))
                .map(title -> new Entry(
                        title.id(),
                        title.name(),
                        title.bytes(),
                        title.runningTime().map(Durations::seconds).orElse(null),
                        title.parts(),
                        title.anonymity()))
                .toList();
        if (entries.isEmpty()) {
            warn("no title has those words. "
                    + Suggestions.nearest(
                                    String.join(" ", words),
                                    client.titles().stream().map(Title::name).toList())
                            .orElse(""));
        }
        out().print(format.render(new Listed(client.manifestDigest(), entries), () -> {
            Table table = Table.of("id", "size", "length", "hidden among", "title");
            entries.forEach(entry -> table.add(
                    Integer.toString(entry.id()),
                    new Bytes(entry.bytes()).toString(),
                    entry.seconds() == null ? "-" : Durations.format(entry.seconds()),
                    Formats.count(entry.anonymity()),
                    entry.name()));
            return table.text();
        }));
        return Commands.DONE;
    }
}
