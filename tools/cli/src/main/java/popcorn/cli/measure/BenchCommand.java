package popcorn.cli.measure;

import picocli.CommandLine.Command;

@Command(
        name = "bench",
        description = "Measure a kernel, or a running service.",
        subcommands = {BenchKernelCommand.class, BenchPirCommand.class, BenchLoadCommand.class})
public final class BenchCommand {}
