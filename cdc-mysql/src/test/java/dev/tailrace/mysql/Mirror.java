package dev.tailrace.mysql;

import static java.util.stream.Collectors.joining;

import dev.tailrace.Batch;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.Row;
import dev.tailrace.SchemaPolicy;
import dev.tailrace.TableSchema;
import dev.tailrace.mysql.internal.sql.Names;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.Follower;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A follower whose source is built anew for each run, from options that a test changes in between. */
final class Mirror extends Follower {
    String url;
    SchemaPolicy policy = SchemaPolicy.ADDITIVE;
    UnaryOperator<MySqlSource.Builder> options = builder -> builder;
    UnaryOperator<PipelineBuilder> tuning = builder -> builder;
    Consumer<Batch> onBatch = batch -> {};
    private final String[] tables;

    Mirror(TestDatabase db, String... tables) {
        super(db, MySqlSource.builder(db.url()).tables(tables).build());
        this.url = db.url();
        this.tables = tables;
    }

    @Override
    public PipelineBuilder builder() {
        from(options.apply(MySqlSource.builder(url).tables(tables)).build());
        return tuning.apply(super.builder()).schemaChanges(policy).parkAfter(5, Duration.ofMinutes(1));
    }

    @Override
    public void write(Batch batch) {
        onBatch.accept(batch);
        super.write(batch);
    }

    /** A star leaves out invisible columns. */
    @Override
    protected String selectAll(TableSchema schema) {
        return schema.columns().stream()
                .map(column -> Names.quote(column.name()))
                .collect(joining(
                        ", ", "SELECT ", " FROM " + Names.quote(schema.table().name())));
    }

    static List<String> texts(Row row) {
        return IntStream.range(0, row.schema().columns().size())
                .mapToObj(row::getString)
                .toList();
    }
}
