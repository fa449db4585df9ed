package popcorn.client.internal.transport;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import popcorn.base.BadInputException;
import popcorn.base.concurrent.Clock;
import popcorn.base.concurrent.Tasks;
import popcorn.base.io.Json;
import popcorn.base.io.Staged;
import popcorn.client.internal.ClientFailure;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.ClientConfig.Endpoints;
import popcorn.core.config.MachineList;
import popcorn.core.protocol.Routes;

/**
 * Where each operator's machines are: as client.json has them, and then as the operator itself lists them. A list comes under
 * that operator's pinned authority, so it can steer nobody to another. Safe for concurrent use.
 */
public final class Directory {
    private static final int FORMAT_VERSION = 1;
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(3);

    /** How long an operator is left alone that has just been asked. */
    private static final Duration REST = Duration.ofSeconds(30);

    private static final int MAX_ASKED = 32;

    private final ClientConfig pinned;
    private final Path file;
    private final Clock clock;
    private final Random random;
    private final Map<String, Asked> asked = new ConcurrentHashMap<>();

    /** The last lists, so that a viewer still finds a fleet of which none of client.json's machines is left. */
    private final Map<String, MachineList> remembered = new TreeMap<>();

    private volatile ClientConfig current;

    private record Asked(long atNanos, Duration validity) {}

    record Saved(int formatVersion, List<MachineList> operators) {}

    public Directory(Path configFile, Clock clock, Random random) {
        this(ClientConfig.read(configFile), configFile, clock, random);
    }

    /** For a configuration that is yet to be written there. */
    public Directory(ClientConfig pinned, Path configFile, Clock clock, Random random) {
        this.clock = clock;
        this.random = random;
        this.pinned = pinned;
        current = pinned;
        file = configFile.resolveSibling("." + configFile.getFileName() + ".machines");
        try {
            if (Files.exists(file)) {
                Json.read(file, Saved.class, "record of machines", FORMAT_VERSION)
                        .operators()
                        .forEach(list -> remembered.put(list.name(), list));
            }
        } catch (BadInputException damaged) {
            // The operators will say it again.
        }
    }

    public ClientConfig current() {
        return current;
    }

    /** Asks each operator whose list has expired. One that gives none keeps the addresses that it had. */
    public void renew(ServerPool servers) throws InterruptedException {
        ask(servers, name -> isOlder(name, Asked::validity));
    }

    /** Asks every operator now. */
    public void renewAll(ServerPool servers) throws InterruptedException {
        ask(servers, name -> true);
    }

    /** Asks one whose machine has stopped answering, and may have been replaced. */
    void renewAfterFailure(ServerPool servers, String operator) throws InterruptedException {
        ask(servers, name -> name.equals(operator) && isOlder(name, last -> REST));
    }

    private boolean isOlder(String operator, Function<Asked, Duration> limit) {
        Asked last = asked.get(operator);
        return last == null
                || clock.nanoTime() - last.atNanos() >= limit.apply(last).toNanos();
    }

    private void ask(ServerPool servers, Predicate<String> due) throws InterruptedException {
        List<Endpoints> operators = pinned.operators().stream()
                .filter(operator -> due.test(operator.name()))
                .toList();
        operators.forEach(operator -> asked.put(operator.name(), new Asked(clock.nanoTime(), REST)));
        try {
            Tasks.all(clock, operators, operator -> {
                List<ServerConnection> machines = addressesOf(operator).stream()
                        .map(address -> new ServerConnection(
                                servers, operator.name(), address, Trust.of(operator), operator.name()))
                        .toList();
                adopt(operator, AnyMachine.ask(clock, machines, Directory::listAt));
            });
        } catch (IOException noList) {
            // It shows when one of its machines is needed.
        }
    }

    /** Nothing if the operator keeps no list. */
    private static Optional<MachineList> listAt(ServerConnection machine) throws ClientFailure, InterruptedException {
        ServerConnection.Response response = machine.send(Request.of("GET", Routes.MACHINES)
                .expecting(MachineList.MAX_BYTES)
                .answeredWithin(ANSWER_LIMIT)
                .sentWithin(ANSWER_LIMIT));
        if (response.status() != 200 && response.status() != 404) {
            throw machine.unexpected(response.head());
        }
        try {
            return Optional.of(response)
                    .filter(found -> found.status() == 200)
                    .map(found -> MachineList.parse(found.body(), machine.name()));
        } catch (BadInputException e) {
            throw new ClientFailure(ClientFailure.Kind.UNAVAILABLE, e.getMessage(), e);
        }
    }

    /** The latest that are known come first, in an order of this viewer's own. */
    private synchronized List<URI> addressesOf(Endpoints operator) {
        var latest = new ArrayList<>(Optional.ofNullable(remembered.get(operator.name()))
                .flatMap(list -> vouchedFor(list, operator))
                .orElse(operator)
                .machines()
                .values());
        Collections.shuffle(latest, random);
        return Stream.concat(
                        latest.stream().limit(MAX_ASKED),
                        operator.machines().values().stream().limit(MAX_ASKED))
                .distinct()
                .toList();
    }

    private static Optional<Endpoints> vouchedFor(MachineList list, Endpoints operator) {
        try {
            return Optional.of(list.under(operator));
        } catch (IllegalArgumentException misleading) {
            return Optional.empty();
        }
    }

    private synchronized void adopt(Endpoints operator, Optional<MachineList> answer) {
        MachineList list = answer.orElse(MachineList.of(operator));
        // A machine that has left the list may still be serving an earlier generation.
        var machines = new TreeMap<String, URI>();
        current.operators().stream()
                .filter(known -> known.name().equals(operator.name()))
                .forEach(known -> machines.putAll(known.machines()));
        try {
            machines.putAll(list.under(operator).machines());
            current = current.with(operator.at(machines));
        } catch (IllegalArgumentException misleading) {
            return;
        }
        asked.put(operator.name(), new Asked(clock.nanoTime(), list.validity()));
        // With no authority, nothing would tell the operator from whoever has that address next.
        if (answer.isPresent() && operator.ca() != null && !list.equals(remembered.put(operator.name(), list))) {
            save();
        }
    }

    private void save() {
        try {
            Staged.write(file, Json.write(new Saved(FORMAT_VERSION, List.copyOf(remembered.values()))));
        } catch (BadInputException readOnly) {
            // They are then remembered only while this client lives.
        }
    }
}
