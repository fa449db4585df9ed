package popcorn.keyserver;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/**
 * The part of a ledger that usage is read from. A viewing has a mark of its own, which nothing ties to a subscriber's. The audience says
 * only who began any viewing of a class in a month. Both merge by union, and neither is stored in the order of time.
 */
final class UsageTables {
    private static final double SECONDS_PER_HOUR = 3600;

    private UsageTables() {}

    static void create(Statement statement) throws SQLException {
        statement.execute(
                "CREATE TABLE IF NOT EXISTS viewings (mark BLOB PRIMARY KEY, month TEXT, seconds INTEGER) WITHOUT ROWID");
        statement.execute(
                "CREATE TABLE IF NOT EXISTS audience (month TEXT, seconds INTEGER, subscriber TEXT, PRIMARY KEY (month, seconds, subscriber)) WITHOUT ROWID");
    }

    static void add(Connection database, byte[] mark, String subscriber, ViewingStart viewing) throws SQLException {
        insert(database, "viewings", mark, viewing.month().toString(), viewing.seconds());
        insert(database, "audience", viewing.month().toString(), viewing.seconds(), subscriber);
    }

    private static void insert(Connection database, String table, Object... row) throws SQLException {
        try (PreparedStatement insert =
                database.prepareStatement("INSERT OR IGNORE INTO " + table + " VALUES (?, ?, ?)")) {
            for (int column = 0; column < row.length; column++) {
                insert.setObject(1 + column, row[column]);
            }
            insert.executeUpdate();
        }
    }

    /** From an attached ledger. One from before format 3 has no usage. */
    static void merge(Statement statement, String schema) throws SQLException {
        for (String table : List.of("audience", "viewings")) {
            try (ResultSet found = statement.executeQuery(
                    "SELECT 1 FROM %s.sqlite_master WHERE name = '%s'".formatted(schema, table))) {
                if (!found.next()) {
                    return;
                }
            }
            statement.executeUpdate("INSERT OR IGNORE INTO main.%s SELECT * FROM %s.%1$s".formatted(table, schema));
        }
    }

    static Usage read(Connection database) throws SQLException {
        var classes = new TreeMap<String, List<Usage.OfClass>>();
        var months = new ArrayList<Usage.Month>();
        try (Statement statement = database.createStatement()) {
            try (ResultSet rows = statement.executeQuery("""
                    SELECT month, seconds, count(*), (SELECT count(*) FROM audience WHERE month = v.month AND seconds = v.seconds)
                    FROM viewings v GROUP BY month, seconds ORDER BY seconds""")) {
                while (rows.next()) {
                    classes.computeIfAbsent(rows.getString(1), month -> new ArrayList<>())
                            .add(new Usage.OfClass(
                                    rows.getLong(2),
                                    rows.getLong(3),
                                    rows.getLong(2) * rows.getDouble(3) / SECONDS_PER_HOUR,
                                    rows.getLong(4)));
                }
            }
            try (ResultSet rows = statement.executeQuery("""
                    SELECT month, count(*), sum(seconds), (SELECT count(DISTINCT subscriber) FROM audience WHERE month = v.month)
                    FROM viewings v GROUP BY month ORDER BY month""")) {
                while (rows.next()) {
                    months.add(new Usage.Month(
                            rows.getString(1),
                            rows.getLong(2),
                            rows.getDouble(3) / SECONDS_PER_HOUR,
                            rows.getLong(4),
                            requireNonNull(classes.get(rows.getString(1)))));
                }
            }
        }
        return new Usage(months);
    }
}
