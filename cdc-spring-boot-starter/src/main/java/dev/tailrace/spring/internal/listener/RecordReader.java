package dev.tailrace.spring.internal.listener;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Finding;
import dev.tailrace.Operation;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.RecordMapper;
import dev.tailrace.spring.RowEvent;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes one listener's records. A row that does not fit is a stop, since another try would meet the same row. */
final class RecordReader {
    private final String listener;
    private final String typeName;
    private final RecordMapper mapper;
    private final boolean absentAsNull;

    RecordReader(String listener, Class<? extends Record> type, boolean absentAsNull) {
        this.listener = listener;
        this.typeName = type.getSimpleName();
        this.mapper = RecordMapper.of(type);
        this.absentAsNull = absentAsNull;
    }

    Optional<Finding> misfit(TableSchema table) {
        List<String> misfits = mapper.misfits(table);
        return misfits.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.of(
                        typeName + " of " + listener + " does not fit " + table + ". " + String.join(" ", misfits),
                        "name each component after a captured column, and give it that column's type or String."));
    }

    /** The new row, or for a delete the old one. */
    Record image(RowChange change) {
        return read(change, change.after() != null ? change.after() : requireNonNull(change.before()));
    }

    RowEvent<Record> event(RowChange change) {
        return new Event(change);
    }

    private Record read(RowChange change, Row row) {
        Optional<String> lacking = absentAsNull ? Optional.empty() : mapper.lacking(row);
        if (lacking.isPresent()) {
            throw stop(
                    change,
                    "The log does not carry " + lacking.get() + " for it.",
                    "set absentAsNull on the listener, leave that component out, or take a RowEvent and ask isPartial().",
                    null);
        }
        try {
            return (Record) mapper.build((ArrayRow) row, absentAsNull);
        } catch (IllegalStateException | IllegalArgumentException unfit) {
            throw stop(
                    change,
                    String.valueOf(unfit.getMessage()),
                    "let the record take that value, for example as a boxed type or a String.",
                    unfit);
        }
    }

    private TailraceException stop(RowChange change, String why, String fix, @Nullable Throwable cause) {
        return new TailraceException(
                listener + " cannot take the " + change.operation() + " of a row of " + change.table() + " as "
                        + typeName + ". " + why + "\nKey: " + change.key() + "\nFix: " + fix,
                cause);
    }

    private final class Event implements RowEvent<Record> {
        private final RowChange change;

        Event(RowChange change) {
            this.change = change;
        }

        @Override
        public Operation operation() {
            return change.operation();
        }

        @Override
        public Row key() {
            return change.key();
        }

        @Override
        public @Nullable Record after() {
            return change.after() == null ? null : read(change, change.after());
        }

        @Override
        public @Nullable Record before() {
            Row before = change.before();
            return before == null || (!absentAsNull && mapper.lacking(before).isPresent())
                    ? null
                    : read(change, before);
        }

        @Override
        public boolean isPartial() {
            return change.after() != null && mapper.lacking(change.after()).isPresent();
        }

        @Override
        public RowChange change() {
            return change;
        }

        @Override
        public String toString() {
            return change.toString();
        }
    }
}
