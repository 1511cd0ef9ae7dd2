package dev.tailrace.postgres.internal.pgoutput;

import static java.util.stream.Collectors.joining;

import dev.tailrace.RetryableException;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.postgres.internal.connection.PgText;
import dev.tailrace.postgres.internal.types.ValueParser;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Has the server work out generated columns that the log leaves out. Their expressions are immutable, so the result is
 * the value that the row had. Changes wait here, in order, so that many share a round trip.
 */
final class GeneratedValues {
    private static final int MOST_WAITING = 500;
    private static final int MOST_BYTES = 1 << 20;

    /**
     * One generated column of one relation.
     *
     * @param target its index in the row
     * @param inputs where its inputs are among the message's values
     * @param result the SQL for its value
     * @param inputNames the quoted names that {@code result} uses
     * @param inputCasts what turns each input's text back into its value
     */
    record Formula(
            int target,
            ValueParser parser,
            List<Integer> inputs,
            String result,
            List<String> inputNames,
            List<String> inputCasts) {}

    @SuppressWarnings("ArrayRecordComponent") // private, and never compared
    private record Request(
            List<@Nullable String> inputs, @Nullable Object[] row) {}

    private final Connection control;
    private final Map<Formula, List<Request>> requests = new HashMap<>();
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private long waitingBytes;

    GeneratedValues(Connection control) {
        this.control = control;
    }

    boolean isIdle() {
        return waiting.isEmpty();
    }

    void request(Formula formula, List<@Nullable String> inputs, @Nullable Object[] row) {
        requests.computeIfAbsent(formula, unused -> new ArrayList<>()).add(new Request(inputs, row));
    }

    void whenComputed(int bytes, Runnable report) throws SQLException {
        waiting.add(report);
        waitingBytes += bytes;
        if (waiting.size() >= MOST_WAITING || waitingBytes >= MOST_BYTES) {
            flush();
        }
    }

    void flush() throws SQLException {
        if (waiting.isEmpty()) {
            return;
        }
        for (Map.Entry<Formula, List<Request>> group : requests.entrySet()) {
            compute(group.getKey(), group.getValue());
        }
        requests.clear();
        waitingBytes = 0;
        while (!waiting.isEmpty()) {
            waiting.removeFirst().run();
        }
    }

    private void compute(Formula formula, List<Request> rows) throws SQLException {
        StringJoiner values = new StringJoiner(", ");
        for (int n = 0; n < rows.size(); n++) {
            StringJoiner row = new StringJoiner(", ", "(", ")").add(Integer.toString(n));
            for (int i = 0; i < formula.inputs().size(); i++) {
                String text = rows.get(n).inputs().get(i);
                row.add((text == null ? "NULL" : PgText.literal(text))
                        + formula.inputCasts().get(i));
            }
            values.add(row.toString());
        }
        String names = Stream.concat(Stream.of("_cdc_n"), formula.inputNames().stream())
                .collect(joining(", "));
        try (Statement statement = control.createStatement()) {
            statement.setEscapeProcessing(false);
            ResultSet result = statement.executeQuery(
                    "SELECT _cdc_n, " + formula.result() + " FROM (VALUES " + values + ") AS inputs (" + names + ")");
            while (result.next()) {
                String text = result.getString(2);
                rows.get(result.getInt(1)).row()[formula.target()] =
                        text == null ? null : formula.parser().parse(text);
            }
        } catch (SQLException e) {
            String message = "Cannot work out a generated column.\n" + e.getMessage();
            throw Failures.isPassing(e)
                    ? new RetryableException(message, e)
                    : new TailraceException(
                            message + "\nFix: exclude the column, with excludeColumns(...) or --exclude-column.", e);
        }
    }
}
