package dev.tailrace.examples;

import static dev.tailrace.testkit.CdcDatabase.Engine.POSTGRESQL;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.Sink;
import dev.tailrace.TransactionalSink;
import dev.tailrace.testkit.CdcDatabase;
import dev.tailrace.testkit.SinkContract;
import dev.tailrace.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;

/** The contract on a real database. The checkpoint commits with the rows, so plain SQL is enough. */
class TransactionalSinkContractTest extends SinkContract {
    @CdcDatabase(POSTGRESQL)
    TestDatabase target;

    @Override
    protected Sink makeSink(boolean empty) {
        if (empty) {
            target.execute("""
                    DROP SCHEMA public CASCADE; CREATE SCHEMA public;
                    CREATE TABLE items (id bigint PRIMARY KEY, name text, note text)""");
        }
        return TransactionalSink.into(target.dataSource(), TransactionalSinkContractTest::write);
    }

    @Override
    protected boolean changesDuringSnapshots() {
        return true;
    }

    @Override
    protected Collection<?> readRows() {
        return target.query("SELECT id, name, note FROM items");
    }

    /** This sink is for a source such as MySQL, which leaves no column out. */
    @Override
    protected boolean fullRowImages() {
        return true;
    }

    @Override
    protected int histories() {
        return 1;
    }

    private static void write(Connection connection, Batch batch) throws SQLException {
        for (Change change : batch) {
            if (change instanceof RowChange row) {
                if (row.operation()
                        != Operation.INSERT) { // a read replaces its row, which the log may have given already
                    run(connection, "DELETE FROM items WHERE id = ?", row.key().get("id"));
                }
                Row after = row.after();
                if (after != null) {
                    run(connection, "INSERT INTO items VALUES (?, ?, ?)", after.get(0), after.get(1), after.get(2));
                }
            } else if (change.operation() == Operation.TRUNCATE || change.operation() == Operation.SNAPSHOT_BEGUN) {
                run(connection, "DELETE FROM items");
            }
        }
    }

    private static void run(Connection connection, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            statement.executeUpdate();
        }
    }
}
