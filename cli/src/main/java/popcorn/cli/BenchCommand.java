package popcorn.cli;

import picocli.CommandLine.Command;

@Command(
        name = "bench",
        description = "Measure the kernel, or a running service.",
        subcommands = {BenchKernelCommand.class, BenchLoadCommand.class})
final class BenchCommand {}
