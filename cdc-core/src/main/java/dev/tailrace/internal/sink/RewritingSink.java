package dev.tailrace.internal.sink;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.Sink;
import dev.tailrace.SinkContext;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedRow;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Filters or maps each batch's changes. Around a sink that keeps the checkpoint, it is one too. */
public class RewritingSink implements Sink {
    private final Sink sink;
    private final UnaryOperator<List<Change>> rewrite;

    private RewritingSink(Sink sink, UnaryOperator<List<Change>> rewrite) {
        this.sink = sink;
        this.rewrite = rewrite;
    }

    public static Sink filtering(Predicate<RowChange> keep, Sink sink) {
        return around(
                sink,
                changes -> Selections.keep(changes, change -> !(change instanceof RowChange row) || keep.test(row)));
    }

    public static Sink mapping(UnaryOperator<Row> mapper, Sink sink) {
        return around(
                sink,
                changes -> changes.stream()
                        .map(change -> change instanceof CapturedRow row ? mapped(row, mapper) : change)
                        .toList());
    }

    private static Sink around(Sink sink, UnaryOperator<List<Change>> rewrite) {
        return sink instanceof CheckpointingSink keeper
                ? new Keeping(keeper, rewrite)
                : new RewritingSink(sink, rewrite);
    }

    private static Change mapped(CapturedRow change, UnaryOperator<Row> mapper) {
        return new CapturedRow(
                change.operation(),
                change.origin(),
                change.txSeq(),
                mapped(change.before(), mapper),
                mapped(change.after(), mapper),
                change.otherKey(),
                change.endsTransaction());
    }

    private static @Nullable ArrayRow mapped(@Nullable ArrayRow row, UnaryOperator<Row> mapper) {
        if (row == null) {
            return null;
        }
        if (!(mapper.apply(row) instanceof ArrayRow mapped)
                || !mapped.schema().equals(row.schema())
                || !mapped.hasSameKey(row)) {
            throw new Misuse("The mapper changed the key or the columns of a row of "
                    + row.schema().table()
                    + ", or returned null.\nFix: change only other values, with row.with(column, value). To drop rows, use"
                    + " Sinks.filter; to drop a column, excludeColumns.");
        }
        return mapped;
    }

    @Override
    public void open(SinkContext context) throws Exception {
        sink.open(context);
    }

    @Override
    public void write(Batch batch) throws Exception {
        List<Change> changes = rewrite.apply(batch.changes());
        if (!changes.isEmpty() || sink instanceof CheckpointingSink) {
            sink.write(new BatchPart(batch, changes, batch::acknowledgeLater));
        }
    }

    @Override
    public void flush() throws Exception {
        sink.flush();
    }

    @Override
    public void abort() throws Exception {
        sink.abort();
    }

    @Override
    public void close() throws Exception {
        sink.close();
    }

    private static final class Keeping extends RewritingSink implements CheckpointingSink, Spread.Teller {
        private final CheckpointingSink keeper;

        Keeping(CheckpointingSink keeper, UnaryOperator<List<Change>> rewrite) {
            super(keeper, rewrite);
            this.keeper = keeper;
        }

        @Override
        public Optional<Checkpoint> loadCheckpoint(String pipeline) throws Exception {
            return keeper.loadCheckpoint(pipeline);
        }

        @Override
        public Optional<Checkpoint> peekCheckpoint(String pipeline) throws Exception {
            return keeper.peekCheckpoint(pipeline);
        }

        @Override
        public Optional<Checkpoint> readCheckpoint(String pipeline) throws Exception {
            return keeper.readCheckpoint(pipeline);
        }

        @Override
        public Spread spread() {
            return Spread.of(keeper);
        }

        @Override
        public void evictEarlierWriter(String pipeline) throws Exception {
            keeper.evictEarlierWriter(pipeline);
        }
    }
}
