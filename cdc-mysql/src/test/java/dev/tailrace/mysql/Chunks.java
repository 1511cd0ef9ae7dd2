package dev.tailrace.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Position;
import dev.tailrace.TableId;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.source.ChunkedTable;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.internal.source.SourceSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Drives the source's chunk readers with no pipeline. */
final class Chunks implements AutoCloseable {
    final SourceSession session;

    private final Map<String, Optional<ChunkedTable>> tables = new HashMap<>();

    Chunks(MySqlSource.Builder source) throws SQLException {
        session = source.build().connector().connect(PipelineState.unborn("chunks"));
        Inspection inspection = session.inspect();
        assertThat(inspection.findings()).isEmpty();
        session.start(1);
        List<TableId> ids = inspection.tables().stream()
                .map(table -> table.schema().table())
                .toList();
        try (Snapshot snapshot = session.openSnapshot(ids)) {
            for (TableId id : ids) {
                tables.put(id.name(), snapshot.chunked(id, 4));
            }
        }
    }

    boolean isChunked(String table) {
        return tables.get(table).isPresent();
    }

    ChunkedTable of(String table) {
        return tables.get(table).orElseThrow(() -> new AssertionError(table + " is not chunked"));
    }

    List<ArrayRow> read(String table, String after, String upTo) throws SQLException {
        return read(table, session.head(), after, upTo);
    }

    List<ArrayRow> read(String table, Position shown, String after, String upTo) throws SQLException {
        List<ArrayRow> rows = new ArrayList<>();
        of(table).read(shown, after, upTo, (row, bytes) -> rows.add(row));
        return rows;
    }

    List<ArrayRow> fetch(String table, List<String> keys) throws SQLException {
        List<ArrayRow> rows = new ArrayList<>();
        of(table).fetch(session.head(), keys, (row, bytes) -> rows.add(row));
        return rows;
    }

    @Override
    public void close() {
        session.close();
    }
}
