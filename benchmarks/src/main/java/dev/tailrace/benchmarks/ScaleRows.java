package dev.tailrace.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Row;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;

/** The large table. Each column follows from the id, so what arrives can be checked without asking the source. */
final class ScaleRows {
    static final String TABLE = "CREATE TABLE orders (id bigint PRIMARY KEY, customer bigint NOT NULL,"
            + " amount decimal(12,2) NOT NULL, note varchar(40) NOT NULL, shipped date NOT NULL)";
    static final String CUSTOMER = "id * 7919 % 1000003";
    static final String AMOUNT = "id * 104729 % 10000000 * 0.01";
    static final String NOTE = "concat('a note on order ', id)";
    static final String SHIPPED = "DATE '2025-01-01' + CAST(id % 365 AS int)";

    private static final long FIRST_DAY = LocalDate.of(2025, 1, 1).toEpochDay();

    private long count;
    private long checksum;

    void add(Row row) {
        count++;
        checksum += hash(
                row.getLong("id"),
                row.getLong("customer"),
                requireNonNull(row.getDecimal("amount")).movePointRight(2).longValueExact(),
                requireNonNull(row.getString("note")),
                requireNonNull(row.getDate("shipped")).toEpochDay());
    }

    /** Throws unless each of the rows was added once. */
    void check(int rows) {
        long expected = 0;
        for (long id = 1; id <= rows; id++) {
            expected += hash(
                    id, id * 7919 % 1000003, id * 104729 % 10000000, "a note on order " + id, FIRST_DAY + id % 365);
        }
        if (count != rows || checksum != expected) {
            throw new IllegalStateException("The sink got " + count + " rows, which are not the table's " + rows + ".");
        }
    }

    private static long hash(long id, long customer, long cents, String note, long day) {
        long mixed =
                ((((id * 1_000_003 + customer) * 1_000_003 + cents) * 1_000_003 + note.hashCode()) * 1_000_003 + day)
                        * 0x9E3779B97F4A7C15L;
        return mixed ^ (mixed >>> 32);
    }

    static void checkMerged(String warehouse, int rows) throws SQLException {
        try (Connection connection = DriverManager.getConnection(warehouse);
                Statement statement = connection.createStatement()) {
            String schema =
                    first(statement, "SELECT table_schema FROM information_schema.tables WHERE table_name = 'orders'");
            String found = first(
                    statement,
                    "SELECT count(*) || ' rows, ' || count(DISTINCT id) FILTER (id BETWEEN 1 AND " + rows
                            + " AND customer = " + CUSTOMER + " AND amount = " + AMOUNT + " AND note = " + NOTE
                            + " AND shipped = " + SHIPPED
                            + ") || ' right' FROM " + schema + ".orders WHERE NOT _cdc_deleted");
            if (!found.equals(rows + " rows, " + rows + " right")) {
                throw new IllegalStateException("The target should have " + rows + " rows, and has " + found + ".");
            }
        }
    }

    private static String first(Statement statement, String query) throws SQLException {
        try (ResultSet result = statement.executeQuery(query)) {
            result.next();
            return result.getString(1);
        }
    }
}
