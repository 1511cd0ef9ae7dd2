package dev.tailrace.merge.internal.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.merge.internal.sql.TargetColumn;
import dev.tailrace.merge.internal.sql.TargetTable;
import dev.tailrace.merge.internal.stage.Stage;
import dev.tailrace.merge.internal.stage.UnfitValueException;
import dev.tailrace.merge.internal.stage.Utf8;
import dev.tailrace.merge.internal.stage.ValueText;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stages with multi-row inserts, in a new temporary table for each load: TRUNCATE would commit. */
final class MySqlStage implements Stage {
    private static final int STATEMENT_CHARS = 1 << 18;
    private static final int LEAST_PIECE = 1 << 18;
    private static final int MOST_PIECES = 32;
    private static final Pattern ROW_NUMBER = Pattern.compile("['`] at row (\\d+)$");

    private final Connection connection;
    private final String name;
    private final TargetTable table;
    private final List<TargetColumn> columns;
    private final MySqlLiterals literals;
    private final long packetBytes;
    private final int statementChars;
    private final List<String> variables = new ArrayList<>();

    MySqlStage(Connection connection, String name, TargetTable table, boolean mariaDb) throws SQLException {
        this.connection = connection;
        this.name = name;
        this.table = table;
        this.columns = table.stageColumns();
        this.literals = new MySqlLiterals(table, mariaDb);
        this.packetBytes = Sql.one(connection, "SELECT @@max_allowed_packet", row -> row.getLong(1));
        // A statement stays under three times this, and a character takes at most three bytes.
        this.statementChars = (int) Math.min(STATEMENT_CHARS, packetBytes / 12);
    }

    @Override
    public String load(List<@Nullable Object[]> rows) throws SQLException {
        String sqlName = table.dialect().session().temporary(name);
        clear();
        // A server may require a primary key even here.
        Sql.execute(
                connection,
                columns.stream()
                        .map(column -> table.quote(column) + " " + column.sqlType())
                        .collect(joining(
                                ", ",
                                "CREATE TEMPORARY TABLE " + sqlName + " (",
                                ", _cdc_n int PRIMARY KEY)"
                                        + table.dialect().ddl().tableOptions())));
        StringBuilder text = new StringBuilder();
        int first = 0;
        for (int n = 0; n < rows.size(); n++) {
            text.append(n == first ? "INSERT INTO " + sqlName + " VALUES (" : ",(");
            append(text, rows.get(n));
            text.append(n).append(')');
            if (text.length() >= statementChars || !variables.isEmpty() || n == rows.size() - 1) {
                insert(text.toString(), rows.subList(first, n + 1));
                text.setLength(0);
                first = n + 1;
            }
        }
        return sqlName;
    }

    @Override
    public void clear() throws SQLException {
        Sql.execute(connection, table.dialect().session().dropTemporary(name));
        freeVariables();
    }

    private void append(StringBuilder text, @Nullable Object[] row) throws SQLException {
        int limit = text.length() + statementChars;
        for (int i = 0; i < row.length; i++) {
            Object value = literals.checked(row, i);
            int length =
                    value instanceof byte[] bytes ? bytes.length : value instanceof String string ? string.length() : 0;
            if (length > 8 && text.length() + 2L * length > limit) {
                String variable = upload(requireNonNull(value), row, i);
                text.append(value instanceof String ? "CONVERT(" + variable + " USING utf8mb4)" : variable);
            } else {
                MySqlLiterals.append(text, value);
            }
            text.append(',');
        }
    }

    /** Builds a large value in a variable, piece by piece, since as one literal it may not fit in a packet. */
    private String upload(Object value, @Nullable Object[] row, int index) throws SQLException {
        long length = value instanceof String text ? Utf8.length(text) : ((byte[]) value).length;
        if (length > packetBytes) {
            throw new TailraceException(
                    "Column "
                            + SqlNames.quoteIfNeeded(columns.get(index).source().name()) + " of " + table.source()
                            + " has a value above the target's max_allowed_packet of " + packetBytes + " bytes.\n"
                            + ValueText.describeKey(table.schema(), row)
                            + "\nFix: run SET GLOBAL max_allowed_packet = 1073741824; on the target, and start again. Nothing is lost.");
        }
        String variable = "@_cdc_value_" + variables.size();
        variables.add(variable);
        // The server copies the value for each piece, and the heap holds several copies of a piece.
        int piece = (int) Math.min(packetBytes / 8, Math.max(LEAST_PIECE, length / MOST_PIECES));
        Iterable<byte[]> pieces =
                value instanceof String text ? Utf8.pieces(text, piece) : pieces((byte[]) value, piece);
        boolean first = true;
        for (byte[] bytes : pieces) {
            String hex = "_binary X'" + HexFormat.of().formatHex(bytes) + "'";
            run("SET " + variable + " = " + (first ? hex : "CONCAT(" + variable + ", " + hex + ")"));
            first = false;
        }
        return variable;
    }

    private static Iterable<byte[]> pieces(byte[] bytes, int piece) {
        return () -> IntStream.iterate(0, from -> from < bytes.length, from -> from + piece)
                .mapToObj(from -> Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + piece)))
                .iterator();
    }

    private void insert(String statement, List<@Nullable Object[]> rows) throws SQLException {
        try {
            run(statement);
        } catch (SQLException e) {
            String message = String.valueOf(e.getMessage());
            Matcher number = ROW_NUMBER.matcher(message);
            if (number.find() && Integer.parseInt(number.group(1)) <= rows.size()) {
                String before = message.substring(0, number.start());
                for (TargetColumn column : columns) {
                    if (before.endsWith("'" + column.name()) || before.endsWith("`" + column.name())) {
                        throw new UnfitValueException(
                                table, column, rows.get(Integer.parseInt(number.group(1)) - 1), "a value");
                    }
                }
            }
            throw e;
        }
        freeVariables();
    }

    /** Even in strict mode, a rounded decimal or a cut space is only a note. */
    private void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
            SQLException warning = statement.getWarnings();
            if (warning != null) {
                throw warning;
            }
        }
    }

    private void freeVariables() throws SQLException {
        if (!variables.isEmpty()) {
            Sql.execute(connection, "SET " + String.join(" = NULL, ", variables) + " = NULL");
            variables.clear();
        }
    }
}
