package popcorn.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import popcorn.cli.PlannerCommand;
import popcorn.cli.PopcornCommand;
import popcorn.planner.input.Resources;
import popcorn.planner.spec.SpecReader;

/** Writes the manual's pages for commands and spec keys, from the commands' own help and from the schema. */
final class References {
    private References() {}

    static List<CommandLine> programs() {
        return List.of(new CommandLine(new PlannerCommand()), new CommandLine(new PopcornCommand()));
    }

    static String commands() {
        var page = new StringBuilder(heading("Commands", "each command's `--help`"));
        page.append(
                "Every command also takes `--help` and `--version`. [Servers](servers.md#output-and-exit-status) explains the exit statuses.\n");
        for (CommandLine program : programs()) {
            page.append("\n## %s\n\n| Command | What it does |\n|---|---|\n".formatted(program.getCommandName()));
            List<CommandSpec> commands = leaves(program).toList();
            commands.forEach(command -> page.append("| [`%s`](#%s) | %s |\n"
                    .formatted(
                            command.qualifiedName(),
                            command.qualifiedName().replace(' ', '-'),
                            cell(command.usageMessage().description()))));
            commands.forEach(command -> page.append(section(command)));
        }
        return page.toString();
    }

    static Stream<CommandSpec> leaves(CommandLine command) {
        return command.getSubcommands().isEmpty()
                ? Stream.of(command.getCommandSpec())
                : command.getSubcommands().values().stream().flatMap(References::leaves);
    }

    private static String section(CommandSpec command) {
        String rows = Stream.concat(
                        command.positionalParameters().stream()
                                .map(parameter -> row(
                                        parameter.paramLabel() + (parameter.isMultiValue() ? "..." : ""), parameter)),
                        command.options().stream()
                                .filter(option -> !option.hidden() && !option.usageHelp() && !option.versionHelp())
                                .map(option -> row(
                                        String.join(", ", option.names())
                                                + (option.arity().max() > 0 ? " " + option.paramLabel() : ""),
                                        option)))
                .collect(Collectors.joining());
        return "\n### %s\n\n%s\n%s"
                .formatted(
                        command.qualifiedName(),
                        cell(command.usageMessage().description()),
                        rows.isEmpty() ? "" : "\n| Argument | Meaning |\n|---|---|\n" + rows);
    }

    private static String row(String usage, ArgSpec argument) {
        boolean required = argument.isOption() && argument.required() && argument.group() == null;
        return "| `%s` | %s%s |\n".formatted(cell(usage), cell(argument.description()), required ? " Required." : "");
    }

    static String specKeys() throws IOException {
        JsonNode schema = new ObjectMapper().readTree(Resources.text(SpecReader.class, "spec.schema.json"));
        return heading("Spec keys", "the schema that `planner schema` prints")
                + "[Writing specs](specs.md) has the units, catalogs and limits. A spec needs `library`, `workload` and `domains`. Its library has one of `titles`,\n`catalog`, `files` and `media`.\n"
                + table("library", schema.at("/properties/library"))
                + table("workload", schema.at("/properties/workload"))
                + table("domains and keyserver", schema.at("/definitions/site"))
                + table(
                        "At the top",
                        ((ObjectNode) schema)
                                .set(
                                        "properties",
                                        ((ObjectNode) schema.get("properties"))
                                                .without(List.of("library", "workload"))))
                + table("machines", schema.at("/definitions/machine"));
    }

    private static String table(String heading, JsonNode object) {
        var table = new StringBuilder("\n## %s\n\n| Key | Default | Meaning |\n|---|---|---|\n".formatted(heading));
        object.get("properties").forEachEntry((key, value) -> {
            assertThat(value.has("description"))
                    .as("a description of %s in the schema", key)
                    .isTrue();
            String choices = value.path("enum")
                    .valueStream()
                    .map(choice -> "`" + choice.asText() + "`")
                    .collect(Collectors.joining(", "));
            table.append("| `%s` | %s | %s%s |\n"
                    .formatted(
                            key,
                            value.path("default").asText(),
                            cell(value.get("description").asText()),
                            choices.isEmpty() ? "" : " One of " + choices + "."));
        });
        return table.toString();
    }

    private static String heading(String title, String source) {
        return "# %s\n\n`make manual` writes this page from %s.\n\n".formatted(title, source);
    }

    private static String cell(String... text) {
        return String.join(" ", text).replace("|", "\\|");
    }
}
