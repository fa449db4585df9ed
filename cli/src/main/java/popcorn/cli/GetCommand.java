package popcorn.cli;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.client.Delivery;
import popcorn.client.PopcornClient;
import popcorn.client.Title;
import popcorn.core.BadInputException;
import popcorn.core.units.Durations;
import popcorn.terminal.Commands;
import popcorn.terminal.ProgressLine;
import popcorn.terminal.Suggestions;

@Command(name = "get", description = "Fetch, verify and decrypt a title. Every title takes as long as the longest.")
final class GetCommand extends ViewerCommand {
    @Parameters(paramLabel = "TITLE", description = "Its name, as list shows it.")
    private String name;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE",
            description = "Where to save it.")
    private Path output;

    @Override
    int call(PopcornClient client) throws IOException, InterruptedException {
        Title title = client.find(name)
                .orElseThrow(() -> new BadInputException("the library has no such title, and nothing was asked for. "
                        + Suggestions.nearest(
                                        name,
                                        client.titles().stream()
                                                .map(Title::name)
                                                .toList())
                                .orElse("'popcorn list' shows the titles.")));
        if (output.toString().equals("-")) {
            throw new BadInputException(
                    "a title is verified whole before it is handed over, so it cannot go to standard output. Name a file.");
        }
        err().printf(
                        "Fetching takes about %s. Servers can see if you stop early.%n",
                        Durations.format(Durations.seconds(client.downloadTime())));
        var progress = new ProgressLine(err(), "Fetching");
        Delivery delivery = client.download(title, output, (chunks, of) -> progress.update((double) chunks / of));
        err().printf(
                        "Verified and saved. Startup took %s, and stalls %s.%n",
                        Durations.format(Durations.seconds(delivery.startup())),
                        Durations.format(Durations.seconds(delivery.stalled())));
        return Commands.DONE;
    }
}
