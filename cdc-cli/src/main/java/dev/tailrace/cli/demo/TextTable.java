package dev.tailrace.cli.demo;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** A query's result as text. */
record TextTable(List<String> header, List<List<String>> rows) {
    static TextTable query(DataSource database, String sql) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<String> header = new ArrayList<>();
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                header.add(result.getMetaData().getColumnLabel(column));
            }
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (String column : header) {
                    row.add(Objects.toString(result.getString(column), "NULL"));
                }
                rows.add(row);
            }
            return new TextTable(header, rows);
        }
    }

    String render() {
        int[] widths = new int[header.size()];
        Arrays.setAll(
                widths,
                column -> Stream.concat(Stream.of(header), rows.stream())
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow());
        List<String> rule = Arrays.stream(widths).mapToObj("-"::repeat).toList();
        return Stream.concat(Stream.of(header, rule), rows.stream())
                .map(row -> line(row, widths))
                .collect(joining("\n"));
    }

    private static String line(List<String> cells, int[] widths) {
        return IntStream.range(0, widths.length)
                .mapToObj(column -> cells.get(column)
                        + " ".repeat(widths[column] - cells.get(column).length()))
                .collect(joining("  "))
                .stripTrailing();
    }
}
