package popcorn.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import popcorn.client.PopcornClient;
import popcorn.core.units.Bytes;
import popcorn.terminal.Commands;
import popcorn.terminal.Table;
import popcorn.terminal.TableOrJson;

@Command(name = "list", description = "Show the library's titles.")
final class ListCommand extends ViewerCommand {
    @Parameters(
            paramLabel = "WORD",
            description = "Show only titles with all these words. The search is done here, and no server sees it.")
    private List<String> words = new ArrayList<>();

    @Mixin
    private TableOrJson format;

    record Entry(int id, String name, long bytes) {}

    @Override
    int call(PopcornClient client) {
        List<Entry> entries = client.titles().stream()
                .filter(title -> words.stream()
                        .allMatch(
                                word -> title.name().toLowerCase(Locale.ROOT).contains(word.toLowerCase(Locale.ROOT))))
                .map(title -> new Entry(title.id(), title.name(), title.bytes()))
                .toList();
        out().print(format.render(Map.of("titles", entries), () -> {
            Table table = Table.of("id", "size", "title");
            entries.forEach(entry ->
                    table.add(Integer.toString(entry.id()), new Bytes(entry.bytes()).toString(), entry.name()));
            return table.text();
        }));
        return Commands.DONE;
    }
}
