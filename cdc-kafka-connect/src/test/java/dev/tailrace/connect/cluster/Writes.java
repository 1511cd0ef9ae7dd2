package dev.tailrace.connect.cluster;

import dev.tailrace.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Keeps inserting, updating and deleting rows of {@code counts}, so that no two changes are alike. */
final class Writes implements AutoCloseable {
    private final FutureTask<List<String>> writer;
    private volatile boolean ended;

    Writes(TestDatabase db) {
        Callable<List<String>> work = () -> write(db);
        writer = new FutureTask<>(work);
        new Thread(writer, "writes").start();
    }

    private List<String> write(TestDatabase db) throws SQLException, InterruptedException {
        List<String> inserts = new ArrayList<>();
        try (Connection connection = db.connect();
                Statement sql = connection.createStatement()) {
            connection.setAutoCommit(false);
            for (int id = 100_000; !ended; id++) {
                sql.execute("INSERT INTO counts (id, n) VALUES (" + id + ", 0)");
                sql.execute("UPDATE counts SET n = n + 1 WHERE id = " + (1 + id % 50));
                sql.execute("DELETE FROM counts WHERE id = " + (id % 3 == 0 ? id - 5 : 0));
                connection.commit();
                inserts.add("insert " + id + " 0");
                Thread.sleep(20);
            }
        }
        return inserts;
    }

    /** Returns the inserts, as {@link TopicCopy} describes them. */
    List<String> end() throws Exception {
        close();
        return writer.get();
    }

    @Override
    public void close() {
        ended = true;
    }
}
