package dev.tailrace.mysql;

import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** Sessions that commit without pause until closed. Each {@code #} in a statement is a number that is never used twice. */
final class Writers implements AutoCloseable {
    private final AtomicBoolean stop = new AtomicBoolean();
    private final AtomicLong commits = new AtomicLong();
    private final List<CompletableFuture<Void>> sessions = new ArrayList<>();

    Writers(TestDatabase db, int count, AtomicLong numbers, String sql) {
        for (int i = 0; i < count; i++) {
            sessions.add(CompletableFuture.runAsync(() -> write(db, numbers, sql), task -> new Thread(task).start()));
        }
        awaitMore(20);
    }

    void awaitMore(int count) {
        long wanted = commits.get() + count;
        Mirror.await(
                "the writers commit",
                () -> commits.get() >= wanted || sessions.stream().anyMatch(Future::isDone));
    }

    private void write(TestDatabase db, AtomicLong numbers, String sql) {
        try (Connection connection = db.connect()) {
            while (!stop.get()) {
                Sql.execute(connection, sql.replace("#", Long.toString(numbers.incrementAndGet())));
                commits.incrementAndGet();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        stop.set(true);
        sessions.forEach(CompletableFuture::join);
    }
}
