package dev.tailrace.merge.internal.h2;

import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.H2Recovery;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.merge.internal.sql.Ddl;
import dev.tailrace.merge.internal.sql.ExistingTable;
import dev.tailrace.merge.internal.sql.Session;
import dev.tailrace.merge.internal.sql.SqlDialect.Trouble;
import dev.tailrace.merge.internal.sql.TableStatements;
import dev.tailrace.merge.internal.sql.TargetTable;
import dev.tailrace.merge.internal.stage.BatchStage;
import dev.tailrace.merge.internal.stage.RowHash;
import dev.tailrace.merge.internal.stage.Stage;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;

/** Work on a connection to H2. */
final class H2Session extends Session {
    // Oracle's takes an empty string for null, and the others that are missing have no LIMIT.
    private static final List<String> MODES =
            List.of("REGULAR", "LEGACY", "PostgreSQL", "MySQL", "MariaDB", "HSQLDB", "DB2");
    // A closed session, a file in use, I/O errors, a broken connection, a closed database, out of memory, a shutdown,
    // a concurrent update, exclusive mode.
    private static final Set<Integer> PASSING =
            Set.of(90007, 90020, 90028, 90031, 90067, 90098, 90108, 90121, 90131, 90135);
    // A table, in three wordings; a column; a schema.
    private static final Set<Integer> MISSING = Set.of(42102, 42103, 42104, 42122, 90079);
    private static final String LOCKS = "PUBLIC._cdc_locks";
    private static final String CREATE_LOCKS = "CREATE MEMORY GLOBAL TEMPORARY TABLE IF NOT EXISTS " + LOCKS
            + " (name VARCHAR PRIMARY KEY, holder INTEGER NOT NULL) NOT PERSISTENT";
    private static final Duration LOCK_WAIT = Duration.ofSeconds(60);
    private static final Duration LOCK_POLL = Duration.ofMillis(10);
    private static final String COLUMNS = """
            SELECT COLUMN_NAME, DATA_TYPE_SQL(TABLE_SCHEMA, TABLE_NAME, 'TABLE', DTD_IDENTIFIER)
            FROM INFORMATION_SCHEMA.COLUMNS
            WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?""";
    private final H2Names names;
    private final Ddl ddl;
    private final Set<String> stages = new HashSet<>();
    private boolean readOnly;
    private boolean locked;

    H2Session(H2Names names, Ddl ddl) {
        this.names = names;
        this.ddl = ddl;
    }

    @Override
    public AutoCloseable borrow(Connection connection) throws SQLException {
        requireExactness(connection);
        readOnly = connection.isReadOnly();
        String admin = "SELECT IS_ADMIN FROM INFORMATION_SCHEMA.USERS WHERE USER_NAME = CURRENT_USER";
        if (!Sql.one(connection, admin, row -> row.getBoolean(1))) {
            throw new TailraceException(
                    "The target's user is no admin, and H2 lets only an admin force a commit to disk."
                            + "\nFix: connect as the user who created the database, or run ALTER USER ... ADMIN TRUE.");
        }
        int isolation = connection.getTransactionIsolation();
        connection.setTransactionIsolation(
                Connection.TRANSACTION_READ_COMMITTED); // what follows a lock must be current
        return () -> {
            connection.setTransactionIsolation(isolation);
            for (String stage : stages) {
                Sql.execute(connection, "DROP TABLE IF EXISTS " + stage);
            }
        };
    }

    /** These settings are the whole database's, so any connection can change them and none can pin them. */
    static void requireExactness(Connection connection) throws SQLException {
        String query = "SELECT SETTING_NAME, SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS";
        for (Map.Entry<String, String> setting :
                Sql.list(connection, query, row -> Map.entry(row.getString(1), String.valueOf(row.getString(2))))) {
            String value = setting.getValue();
            if (setting.getKey().equalsIgnoreCase("MODE") && MODES.stream().noneMatch(value::equalsIgnoreCase)) {
                throw new TailraceException("The target is in H2's " + value + " mode, which Tailrace cannot merge in."
                        + "\nFix: leave MODE out of its URL, or use one of " + String.join(", ", MODES) + ".");
            } else if (setting.getKey().equalsIgnoreCase("IGNORECASE") && value.matches("(?i)1|true")) {
                throw new TailraceException(
                        "The target has IGNORECASE, under which ALTER TABLE makes every text key case-blind."
                                + "\nFix: leave it out of the URL, and run SET IGNORECASE FALSE. The columns that exist stay as they are.");
            } else if (setting.getKey().equalsIgnoreCase("COLLATION") && !value.equalsIgnoreCase("OFF")) {
                throw new TailraceException("The target's collation is " + value
                        + ", under which two keys of the source could be taken for one."
                        + "\nFix: use an H2 database that was created without COLLATION.");
            }
        }
    }

    /**
     * H2 has no lock that outlasts the commit that DDL makes. So this one is a committed row that names its session, in
     * a table that ends with the database's process. It commits, and so must come first in a transaction.
     */
    @Override
    public void lockPipeline(Connection connection, String name) throws SQLException {
        if (readOnly || locked) {
            return;
        }
        H2Recovery.stopBackgroundWriter(connection);
        Sql.execute(connection, CREATE_LOCKS);
        String take = """
                MERGE INTO %s AS t USING (VALUES '%s') AS s (name) ON t.name = s.name
                WHEN NOT MATCHED THEN INSERT VALUES (s.name, SESSION_ID())
                WHEN MATCHED AND t.holder NOT IN (
                  SELECT SESSION_ID FROM INFORMATION_SCHEMA.SESSIONS WHERE SESSION_ID <> SESSION_ID()
                ) THEN UPDATE SET holder = SESSION_ID()""".formatted(LOCKS, RowHash.ofName(name));
        long deadline = System.nanoTime() + LOCK_WAIT.toNanos();
        while (!tryToTake(connection, take)) {
            if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
                throw new SQLTransientException("Another session writes for this pipeline. " + LOCKS + " tells which.");
            }
            LockSupport.parkNanos(LOCK_POLL.toNanos());
        }
        locked = true;
    }

    private static boolean tryToTake(Connection connection, String take) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate(take) == 1;
        } catch (SQLIntegrityConstraintViolationException anotherWasFirst) {
            return false;
        } finally {
            connection.commit();
        }
    }

    /** Ends the session that holds a lock, if another does. */
    @Override
    public void evictWriter(Connection connection, String name) throws SQLException {
        Sql.execute(connection, CREATE_LOCKS);
        String holder = "SELECT holder FROM " + LOCKS + " WHERE name = ? AND holder <> SESSION_ID()";
        for (int session : Sql.list(connection, holder, row -> row.getInt(1), RowHash.ofName(name))) {
            Sql.execute(connection, "CALL ABORT_SESSION(" + session + ")");
        }
    }

    @Override
    public void end(Connection connection) throws SQLException {
        if (locked) {
            locked = false;
            Sql.execute(connection, "DELETE FROM " + LOCKS + " WHERE holder = SESSION_ID()");
            connection.commit();
        }
    }

    /** By itself H2 never syncs a commit. */
    @Override
    public void commit(Connection connection) throws SQLException {
        connection.commit();
        if (!readOnly) {
            Sql.execute(connection, "CHECKPOINT SYNC");
        }
    }

    /** Dropping a temporary table would commit, so each layout gets its own until the session ends. */
    @Override
    public Stage stage(Connection connection, String name, TargetTable table) throws SQLException {
        String columns = TableStatements.columnList(table, table.stageColumns());
        String sqlName = name + "_" + RowHash.ofName(columns);
        stages.add(sqlName);
        Sql.execute(
                connection,
                "CREATE MEMORY LOCAL TEMPORARY TABLE IF NOT EXISTS " + sqlName + columns + " TRANSACTIONAL");
        Stage stage = new BatchStage(connection, sqlName, table, H2Types::converter, column -> false);
        stage.clear();
        return stage;
    }

    @Override
    public Optional<String> fixFor(SQLException failure) {
        return String.valueOf(failure.getMessage()).contains("OutOfMemoryError")
                ? Optional.of(
                        "give the JVM that runs H2 more heap (-Xmx), since H2 holds many copies of a large value, and start again. Nothing is lost.")
                : Optional.empty();
    }

    @Override
    public Trouble classify(SQLException failure) {
        if (PASSING.contains(failure.getErrorCode()) || Failures.isPassing(failure)) {
            return Trouble.PASSING;
        } else if (MISSING.contains(failure.getErrorCode())) {
            return Trouble.MISSING;
        }
        return String.valueOf(failure.getSQLState()).startsWith("22") ? Trouble.VALUE : Trouble.FINAL;
    }

    @Override
    public void begin(Connection connection) throws SQLException {
        requireExactness(connection);
    }

    @Override
    public void lockDefinitions(Connection connection) {
        // H2 runs one DDL statement at a time, and a table is stamped by the statement that creates it.
    }

    @Override
    public List<String> adoptionHazards(Connection connection, TargetTable table) throws SQLException {
        return H2Adoption.hazards(connection, names, table);
    }

    @Override
    public boolean hasSchema(Connection connection, String schema) throws SQLException {
        String query = "SELECT 1 FROM INFORMATION_SCHEMA.SCHEMATA WHERE SCHEMA_NAME = ?";
        return Sql.first(connection, query, row -> 1, names.stored(schema)).isPresent();
    }

    /** The catalog cannot say in which case the source has a column, so lookups in the result ignore case. */
    @Override
    public Optional<ExistingTable> describe(Connection connection, TableId table) throws SQLException {
        String schema = names.stored(table.schema());
        String name = names.stored(table.name());
        Optional<String> comment = comment(connection, table);
        if (comment.isEmpty() && comment(connection, H2Ddl.heir(table)).isPresent()) {
            for (String statement : ddl.rename(H2Ddl.heir(table), table)) {
                Sql.execute(connection, statement);
            }
            comment = comment(connection, table);
        }
        if (comment.isEmpty()) {
            return Optional.empty();
        }
        Map<String, String> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Sql.list(connection, COLUMNS, row -> Map.entry(row.getString(1), row.getString(2)), schema, name)
                .forEach(column -> types.put(column.getKey(), column.getValue()));
        Set<String> key = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        try (ResultSet columns = connection.getMetaData().getPrimaryKeys(null, schema, name)) {
            while (columns.next()) {
                key.add(columns.getString("COLUMN_NAME"));
            }
        }
        return Optional.of(new ExistingTable(types, key, comment.get()));
    }

    /** Empty if there is no such table. */
    private Optional<String> comment(Connection connection, TableId table) throws SQLException {
        return Sql.first(
                connection,
                "SELECT REMARKS FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?",
                row -> Objects.toString(row.getString(1), ""),
                names.stored(table.schema()),
                names.stored(table.name()));
    }

    @Override
    public Optional<String> adoptionProblem(Connection connection, TableId table) throws SQLException {
        return describe(connection, table).orElseThrow().types().keySet().stream()
                .filter(name -> !names.stored(name).equals(name))
                .findFirst()
                .map(name -> "its column " + SqlNames.quote(name) + " is not named " + names.quote(name)
                        + ", as it would be unquoted");
    }

    @Override
    public String temporary(String name) {
        return name;
    }
}
