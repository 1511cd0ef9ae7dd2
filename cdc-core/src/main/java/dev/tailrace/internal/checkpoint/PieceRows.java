package dev.tailrace.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.internal.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Pieces as more rows of the table that holds the head, so that they need no other table or grant. Their
 * {@code pipeline_name} is {@code ~DIGEST~NAME}, which no pipeline's can be.
 */
public final class PieceRows implements Pieces<SQLException> {
    private final Connection connection;
    private final String table;
    private final String prefix;
    private final Map<String, String> fillers;

    /** {@code fillers} has a literal for each column besides {@code pipeline_name} and {@code checkpoint_text}. */
    public PieceRows(Connection connection, String table, String pipeline, Map<String, String> fillers) {
        this.connection = connection;
        this.table = table;
        this.prefix = "~"
                + UUID.nameUUIDFromBytes(pipeline.getBytes(UTF_8)).toString().replace("-", "") + "~";
        this.fillers = fillers;
    }

    @Override
    public List<String> names() throws SQLException {
        String query = "SELECT pipeline_name FROM " + table + " WHERE pipeline_name LIKE ?";
        return Sql.list(connection, query, row -> row.getString(1).substring(prefix.length()), prefix + "%");
    }

    @Override
    public Optional<String> get(String name) throws SQLException {
        String query = "SELECT checkpoint_text FROM " + table + " WHERE pipeline_name = ?";
        return Sql.first(connection, query, row -> row.getString(1), prefix + name);
    }

    @Override
    public void put(String name, String text) throws SQLException {
        String insert = "INSERT INTO " + table + " (pipeline_name, checkpoint_text, "
                + String.join(", ", fillers.keySet()) + ") VALUES (?, ?, " + String.join(", ", fillers.values()) + ")";
        Sql.update(connection, insert, prefix + name, text);
    }

    @Override
    public void delete(String name) throws SQLException {
        Sql.update(connection, "DELETE FROM " + table + " WHERE pipeline_name = ?", prefix + name);
    }
}
