package popcorn.keyserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.io.Staged;
import popcorn.core.Generation;
import popcorn.core.crypto.Sha256;
import popcorn.server.auth.Grant;

/**
 * How many objects each subscriber has opened, in SQLite. An evaluation is on disk before it is answered, so a crash
 * loses no count. Safe for concurrent use.
 *
 * <p>An opening is kept as a mark: a hash of the generation and of the blinded element, which is random. Marks tell a retry from
 * a new opening, and let ledgers merge by union. They say nothing of when, or in which generation, anything was watched.
 */
public final class Ledger implements AutoCloseable {
    private static final int FORMAT_VERSION = 3;
    private static final int MARK_BYTES = 16;

    /** How long to wait for a merge in another process. */
    private static final Duration BUSY = Duration.ofSeconds(20);

    private final Connection database;

    /** A copy of the counts, so that the event loop never waits on the disk. */
    private final Map<String, Long> counts = new ConcurrentHashMap<>();

    private volatile @Nullable String problem;

    /** SQLite changes it whenever another process has written. */
    private long dataVersion = -1;

    public Ledger(Path file) {
        try {
            database = new org.sqlite.SQLiteConfig()
                    .createConnection("jdbc:sqlite:" + file.toAbsolutePath().toUri());
            try (Statement statement = database.createStatement()) {
                requireReadable(statement, "main");
                statement.execute("PRAGMA busy_timeout = " + BUSY.toMillis());
                statement.execute("PRAGMA journal_mode = WAL");
                statement.execute("PRAGMA synchronous = FULL");
                statement.execute(
                        "CREATE TABLE IF NOT EXISTS marks (subscriber TEXT, mark BLOB, PRIMARY KEY (subscriber, mark)) WITHOUT ROWID");
                FormatOneLedger.upgrade(database);
                UsageTables.create(statement);
                statement.execute("PRAGMA user_version = " + FORMAT_VERSION);
            }
            refresh();
        } catch (SQLException e) {
            throw new BadInputException(
                    "cannot keep counts in %s: %s. Choose another file with --ledger.".formatted(file, e.getMessage()),
                    e);
        }
    }

    /** Counts again if another process has merged a ledger into this one. */
    private synchronized void refresh() throws SQLException {
        try (Statement statement = database.createStatement()) {
            long before = dataVersion;
            try (ResultSet version = statement.executeQuery("PRAGMA data_version")) {
                dataVersion = version.getLong(1);
            }
            if (dataVersion != before) {
                recount(statement);
            }
        }
    }

    private void recount(Statement statement) throws SQLException {
        try (ResultSet rows = statement.executeQuery("SELECT subscriber, count(*) FROM marks GROUP BY subscriber")) {
            while (rows.next()) {
                counts.put(rows.getString(1), rows.getLong(2));
            }
        }
    }

    /** Adds the openings that only the other ledger has, and returns how many. Either may be in use by a server. */
    public synchronized int merge(Path other) {
        requireFile(other);
        try (PreparedStatement attach = database.prepareStatement("ATTACH ? AS other");
                Statement statement = database.createStatement()) {
            attach.setString(1, other.toAbsolutePath().toString());
            attach.execute();
            try {
                requireReadable(statement, "other");
                int added = statement.executeUpdate(
                        "INSERT OR IGNORE INTO main.marks " + FormatOneLedger.marksOf(database, "other"));
                UsageTables.merge(statement, "other");
                recount(statement);
                return added;
            } finally {
                statement.execute("DETACH other");
            }
        } catch (SQLException e) {
            throw new BadInputException(
                    "cannot merge %s: %s. Name a key server's ledger.".formatted(other, e.getMessage()), e);
        }
    }

    public static void requireFile(Path ledger) {
        if (!Files.isRegularFile(ledger)) {
            throw new BadInputException("%s is not a file. Name a key server's ledger.".formatted(ledger));
        }
    }

    private static void requireReadable(Statement statement, String schema) throws SQLException {
        try (ResultSet version = statement.executeQuery("PRAGMA " + schema + ".user_version")) {
            if (version.getInt(1) > FORMAT_VERSION) {
                throw new SQLException("it is from a later release");
            }
        }
    }

    boolean hasRoom(Grant grant) {
        return counts.getOrDefault(grant.holder(), 0L) < grant.quota();
    }

    /** Whether this very evaluation has been counted, and so may be had again. */
    synchronized boolean has(Grant grant, Generation generation, byte[] blinded) {
        try (PreparedStatement query =
                        prepare("SELECT 1 FROM marks WHERE subscriber = ? AND mark = ?", grant, generation, blinded);
                ResultSet found = query.executeQuery()) {
            return found.next();
        } catch (SQLException e) {
            throw failed(e);
        }
    }

    /** Counts those of the evaluations that are not retries, and any viewing that they begin. Returns false, and counts nothing, if they would pass the quota. */
    synchronized boolean charge(
            Grant grant, Generation generation, List<byte[]> blinded, Optional<ViewingStart> viewing) {
        List<byte[]> fresh = blinded.stream()
                .filter(element -> !has(grant, generation, element))
                .map(ByteBuffer::wrap)
                .distinct()
                .map(ByteBuffer::array)
                .toList();
        if (fresh.isEmpty()) {
            return true;
        }
        try {
            refresh();
            if (counts.getOrDefault(grant.holder(), 0L) + fresh.size() > grant.quota()) {
                return false;
            }
            store(grant, generation, fresh, viewing);
        } catch (SQLException e) {
            throw failed(e);
        }
        problem = null;
        counts.merge(grant.holder(), (long) fresh.size(), Long::sum);
        return true;
    }

    /** All or nothing. */
    private void store(Grant grant, Generation generation, List<byte[]> blinded, Optional<ViewingStart> viewing)
            throws SQLException {
        database.setAutoCommit(false);
        try {
            for (byte[] element : blinded) {
                try (PreparedStatement insert =
                        prepare("INSERT OR IGNORE INTO marks VALUES (?, ?)", grant, generation, element)) {
                    insert.executeUpdate();
                }
            }
            if (viewing.isPresent()) {
                UsageTables.add(
                        database,
                        markOf("viewing " + generation.id(), blinded.getFirst()),
                        grant.holder(),
                        viewing.get());
            }
            database.commit();
        } catch (SQLException e) {
            database.rollback();
            throw e;
        } finally {
            database.setAutoCommit(true);
        }
    }

    /** Of these ledgers together, which are only read. Servers may be using them. */
    public static Usage usageOf(List<Path> files) {
        files.forEach(Ledger::requireFile);
        try (Staged scratch = Staged.scratch(Staged.diskForScratch());
                var union = new Ledger(scratch.path().resolve("union.db"))) {
            for (Path file : files) {
                int unused = union.merge(file);
            }
            return UsageTables.read(union.database);
        } catch (SQLException e) {
            throw new BadInputException("cannot read the ledger: %s.".formatted(e.getMessage()), e);
        }
    }

    private PreparedStatement prepare(String sql, Grant grant, Generation generation, byte[] blinded)
            throws SQLException {
        PreparedStatement statement = database.prepareStatement(sql);
        statement.setString(1, grant.holder());
        statement.setBytes(2, markOf(generation.id(), blinded));
        return statement;
    }

    static byte[] markOf(String generation, byte[] blinded) {
        MessageDigest digest = Sha256.digest();
        digest.update(generation.getBytes(UTF_8));
        return Arrays.copyOf(digest.digest(blinded), MARK_BYTES);
    }

    private IllegalStateException failed(SQLException cause) {
        problem = "the ledger cannot be written: " + cause.getMessage();
        return new IllegalStateException(problem, cause);
    }

    Stream<String> problems() {
        return Stream.ofNullable(problem);
    }

    public SortedMap<String, Long> counts() {
        try {
            refresh();
        } catch (SQLException e) {
            throw failed(e);
        }
        return new TreeMap<>(counts);
    }

    @Override
    public synchronized void close() {
        try {
            database.close();
        } catch (SQLException e) {
            throw failed(e);
        }
    }
}
