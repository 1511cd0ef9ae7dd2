package dev.tailrace.debezium.internal.event;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.Position;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.debezium.internal.data.Shape;
import dev.tailrace.debezium.internal.data.Shape.Field;
import dev.tailrace.debezium.internal.data.StructValue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code source} of one table's events, which differs with the connector. */
final class SourceBlock {
    /** The release of Debezium whose format this is, in a form that its consumers can parse. */
    private static final String VERSION = "3.7.1.Tailrace";

    private static final Shape TEXT = Shape.of(Shape.Type.STRING);
    private static final Shape LONG = Shape.of(Shape.Type.INT64);
    private static final Shape SNAPSHOT = Shape.logical(Shape.Type.STRING, "io.debezium.data.Enum")
            .with("allowed", "true,first,first_in_data_collection,last_in_data_collection,last,false,incremental")
            .withDefault("false")
            .orNull();
    private static final Pattern FILE_AND_OFFSET = Pattern.compile(".*\\.\\d+:\\d+");

    /** A change, and when it happened. */
    private record At(Change change, Instant time) {
        boolean isRead() {
            return change.operation() == Operation.READ;
        }

        Position position() {
            return change.position();
        }

        /** A source with no log has other coordinates. */
        long coordinate(int index) {
            return index < position().coordinateCount() ? position().coordinate(index) : 0;
        }
    }

    private final List<Field> fields = new ArrayList<>();
    private final List<Function<At, @Nullable Object>> values = new ArrayList<>();
    private final Shape shape;

    SourceBlock(String engine, TableId table, String logName, EventRules rules) {
        boolean binlog = engine.equals("mysql") || engine.equals("mariadb");
        String database = binlog ? table.schema() : rules.database();
        if (database.isEmpty() && List.of("postgresql", "sqlserver", "oracle").contains(engine)) {
            throw new TailraceException(
                    "Debezium's format names the source's database, and was not told it."
                            + "\nFix: give the format's builder a source whose URL names it, or set the option database.dbname.");
        }
        add("version", TEXT, at -> VERSION);
        add("connector", TEXT, at -> engine);
        add("name", TEXT, at -> rules.prefix());
        add("ts_ms", LONG, at -> at.time().toEpochMilli());
        add("snapshot", SNAPSHOT, at -> Boolean.toString(at.isRead()));
        add("db", TEXT, at -> database);
        add("sequence", TEXT.orNull(), at -> engine.equals("postgresql") ? sequence(at) : null);
        add("ts_us", LONG.orNull(), at -> Envelope.nanos(at.time()) / 1000);
        add("ts_ns", LONG.orNull(), at -> Envelope.nanos(at.time()));
        if (!binlog) {
            add("schema", TEXT, at -> table.schema());
        }
        add("table", binlog ? TEXT.orNull() : TEXT, at -> table.name());
        switch (engine) {
            case "postgresql" -> addPostgres();
            case "mysql", "mariadb" ->
                addBinlog(!rules.binlog().isEmpty() ? rules.binlog() : logName.isEmpty() ? "binlog" : logName);
            case "sqlserver" -> addSqlServer();
            case "oracle" -> addOracle();
            default -> {}
        }
        shape = Shape.struct("io.debezium.connector." + engine + ".Source", fields)
                .withVersion(1);
    }

    private static String sequence(At at) {
        return "[\"" + at.coordinate(0) + "\",\"" + at.change().txSeq() + "\"]";
    }

    private void addPostgres() {
        add("txId", LONG.orNull(), at -> xid(at.change().transactionId()));
        add("lsn", LONG.orNull(), at -> at.position().coordinateCount() == 1 ? at.coordinate(0) : null);
        addUnknown("xmin", LONG);
        addUnknown("origin", TEXT);
        addUnknown("origin_lsn", LONG);
    }

    /** A message outside any transaction has the id 0. */
    private static @Nullable Long xid(@Nullable String id) {
        try {
            return id == null || id.equals("0") ? null : Long.valueOf(id);
        } catch (NumberFormatException notFromALog) {
            return null;
        }
    }

    private void addBinlog(String basename) {
        add("server_id", LONG, at -> 0L);
        add("gtid", TEXT.orNull(), at -> {
            String id = at.change().transactionId();
            return id == null || FILE_AND_OFFSET.matcher(id).matches() ? null : id;
        });
        add("file", TEXT, at -> {
            String number = Long.toString(at.coordinate(0));
            return basename + "." + "0".repeat(Math.max(0, 6 - number.length())) + number;
        });
        add("pos", LONG, at -> at.coordinate(1));
        // Each logged change owns three txSeq values.
        add(
                "row",
                Shape.of(Shape.Type.INT32),
                at -> at.isRead() ? 0 : (int) Math.min((at.change().txSeq() - 1) / 3, Integer.MAX_VALUE));
        addUnknown("thread", LONG);
        addUnknown("query", TEXT);
    }

    private void addSqlServer() {
        addUnknown("change_lsn", TEXT);
        add(
                "commit_lsn",
                TEXT.orNull(),
                at -> String.format(
                        Locale.ROOT,
                        "%08x:%08x:%04x",
                        at.coordinate(0) >>> 32,
                        at.coordinate(0) & 0xFFFFFFFFL,
                        (at.coordinate(1) >>> 8) & 0xFFFF));
        add(
                "event_serial_no",
                LONG.orNull(),
                at -> at.isRead() ? null : at.change().txSeq());
    }

    private void addOracle() {
        add("txId", TEXT.orNull(), at -> at.change().transactionId());
        add("scn", TEXT.orNull(), at -> Long.toUnsignedString(at.coordinate(0)));
        add("commit_scn", TEXT.orNull(), at -> at.isRead() ? null : Long.toUnsignedString(at.coordinate(0)));
        addUnknown("lcr_position", TEXT);
    }

    private void add(String name, Shape field, Function<At, @Nullable Object> value) {
        fields.add(field.as(name));
        values.add(value);
    }

    private void addUnknown(String name, Shape field) {
        add(name, field.orNull(), at -> null);
    }

    Shape shape() {
        return shape;
    }

    /** What a snapshot read has the time at which it is sent. */
    StructValue of(Change change, Instant now) {
        Instant committed = change.commitTime();
        At at = new At(change, committed != null ? committed : now);
        List<@Nullable Object> block = new ArrayList<>(values.size());
        values.forEach(value -> block.add(value.apply(at)));
        return new StructValue(block);
    }
}
