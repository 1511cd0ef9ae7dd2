package dev.tailrace.testkit.internal.conformance;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tailrace.Change;
import dev.tailrace.ColumnType;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.filter.Condition;
import dev.tailrace.internal.filter.RowFilter;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.NameRules;
import dev.tailrace.internal.selection.SqlNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Checks that core and a server pick the same rows of a table {@code t}, under simple and random row filters. */
public final class FilterAgreement {
    private static final List<String> OPERATORS = List.of("=", "<>", "<", "<=", ">", ">=");
    private static final int ROWS = 40;

    private record Sample(String type, List<String> values, List<String> literals) {}

    private final List<Sample> samples = new ArrayList<>();
    private final Random random = new Random(6);

    /** Adds a column. Values for the server, and literals for filters, are separated by bars. */
    public FilterAgreement column(String type, String values, String literals) {
        samples.add(new Sample(
                type,
                List.of((values + "|NULL").split("\\|", -1)),
                literals.isEmpty() ? List.of() : List.of(literals.split("\\|", -1))));
        return this;
    }

    /** Statements that make and fill the table, as {@link SourceUnderTest#execute} takes them. */
    public String setUp() {
        return IntStream.range(0, samples.size())
                        .mapToObj(i -> "c" + i + " " + samples.get(i).type())
                        .collect(joining(", ", "CREATE TABLE t (id int PRIMARY KEY, ", "); INSERT INTO t VALUES "))
                + IntStream.range(0, ROWS)
                        .mapToObj(id -> samples.stream()
                                .map(sample -> id < sample.values().size()
                                        ? sample.values().get(id)
                                        : any(sample.values()))
                                .collect(joining(", ", "(" + id + ", ", ")")))
                        .collect(joining(", "));
    }

    /** {@code reads} is the whole table, as a pipeline with no filter delivered it. */
    public void check(List<Change> reads, Connection server) throws SQLException {
        List<ArrayRow> rows = Follower.rows(reads).stream()
                .map(read -> (ArrayRow) requireNonNull(read.after()))
                .toList();
        assertEquals(ROWS, rows.size());
        List<String> simple = simpleConditions(rows.get(0).schema());
        List<String> all = new ArrayList<>(simple);
        IntStream.range(0, 200).forEach(unused -> all.add(compound(simple, 3)));
        int selective = 0;
        for (String text : all) {
            RowFilter filter = new RowFilter(
                    Condition.parse(text, NameRules.POSTGRESQL), rows.get(0).schema());
            List<Integer> picked =
                    Sql.list(server, "SELECT id FROM t WHERE " + filter.sql() + " ORDER BY id", row -> row.getInt(1));
            assertEquals(
                    picked,
                    rows.stream()
                            .filter(filter::matches)
                            .map(row -> row.getInt(0))
                            .sorted()
                            .toList(),
                    text + " as " + filter.sql());
            selective += picked.isEmpty() || picked.size() == ROWS ? 0 : 1;
        }
        assertTrue(selective > all.size() / 2, "most filters pick some rows and not all");
    }

    private List<String> simpleConditions(TableSchema schema) {
        List<String> conditions = new ArrayList<>();
        for (int i = 0; i < samples.size(); i++) {
            String column = SqlNames.quoteIfNeeded(schema.columns().get(i + 1).name());
            List<String> literals = samples.get(i).literals();
            ColumnType.Kind kind = schema.columns().get(i + 1).type().kind();
            conditions.addAll(List.of(column + " IS NULL", column + " IS NOT NULL"));
            for (String literal : literals) {
                OPERATORS
                        .subList(0, kind == ColumnType.Kind.TEXT || kind == ColumnType.Kind.UUID ? 2 : 6)
                        .forEach(operator -> conditions.add(column + " " + operator + " " + literal));
                literals.subList(0, literals.indexOf(literal) + 1)
                        .forEach(other -> conditions.add(
                                column + any(List.of(" IN (", " NOT IN (")) + literal + ", " + other + ")"));
            }
        }
        return conditions;
    }

    private String compound(List<String> simple, int depth) {
        return depth == 0
                ? any(simple)
                : any(List.of("(", "NOT (")) + compound(simple, random.nextInt(depth)) + any(List.of(" AND ", " OR "))
                        + compound(simple, depth - 1) + ")";
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
