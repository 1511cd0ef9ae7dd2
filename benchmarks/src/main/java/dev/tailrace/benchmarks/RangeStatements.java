package dev.tailrace.benchmarks;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Writes the workload with three statements that each take a first and a last id. */
record RangeStatements(Connection connection, String insert, String update, String delete) implements Orders.Writer {
    @Override
    public void insert(long first, long last) throws SQLException {
        run(insert, first, last);
    }

    @Override
    public void update(long first, long last) throws SQLException {
        run(update, first, last);
    }

    @Override
    public void delete(long first, long last) throws SQLException {
        run(delete, first, last);
    }

    private void run(String sql, long first, long last) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setLong(1, first);
            statement.setLong(2, last);
            statement.executeUpdate();
        }
    }
}
