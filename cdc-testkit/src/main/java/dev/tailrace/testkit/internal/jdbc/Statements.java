package dev.tailrace.testkit.internal.jdbc;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs SQL text on a connection of its own. */
public final class Statements {
    private Statements() {}

    /** Returns the rows of the last result set, or none if there was no query. */
    public static List<List<@Nullable String>> run(String url, String sql) {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            List<List<@Nullable String>> last = List.of();
            for (boolean isQuery = statement.execute(sql);
                    isQuery || statement.getUpdateCount() != -1;
                    isQuery = statement.getMoreResults()) {
                if (isQuery) {
                    last = rows(statement.getResultSet());
                }
            }
            return last;
        } catch (SQLException e) {
            String start = sql.length() > 500 ? sql.substring(0, 500) + "..." : sql;
            throw new IllegalStateException(e.getMessage() + "\nIn: " + start, e);
        }
    }

    private static List<List<@Nullable String>> rows(ResultSet result) throws SQLException {
        int width = result.getMetaData().getColumnCount();
        List<List<@Nullable String>> rows = new ArrayList<>();
        while (result.next()) {
            List<@Nullable String> row = new ArrayList<>(width);
            for (int column = 1; column <= width; column++) {
                row.add(result.getString(column));
            }
            rows.add(row);
        }
        return rows;
    }
}
