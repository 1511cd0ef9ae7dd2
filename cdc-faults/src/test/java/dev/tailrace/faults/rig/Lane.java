package dev.tailrace.faults.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.net.LoopbackProxy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** One pipeline across all its starts: its state folder, its target database and a proxy before each server. */
public final class Lane implements AutoCloseable {
    private final Launch launch;
    private final LoopbackProxy toSource;
    private final LoopbackProxy toTarget;
    private final TestDatabase database;
    private final Database target;
    private final TestDatabase source;
    private final Audit audit;
    private Instance instance;
    private boolean copied;
    private int copiedAt;

    Lane(Rig rig, String name, boolean merges, Path folder) {
        Engine engine = rig.engine();
        source = rig.sourceDatabase();
        audit = new Audit(engine);
        database = engine.target().createDatabase();
        target = new Database(engine.target().ownUrl(database));
        toSource = LoopbackProxy.before(rig.sourceUrl());
        toTarget = LoopbackProxy.before(database.url());
        launch = new Launch(
                engine,
                name,
                merges,
                toSource.url(rig.sourceUrl()),
                toTarget.url(rig.asPipelineUser(database))
                        + (engine.targetKind() == Engine.POSTGRES ? "&prepareThreshold=0" : ""),
                folder,
                Server.IDLE_SECONDS,
                30,
                10_000);
        if (!merges) {
            target.execute("CREATE TABLE journal (seq serial PRIMARY KEY, line text)");
        }
    }

    /** Does the work for each lane on a thread of its own, since most of it is waiting. */
    public static void atOnce(List<Lane> lanes, Consumer<Lane> work) {
        lanes.stream()
                .map(lane -> CompletableFuture.runAsync(() -> work.accept(lane), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    public Launch launch() {
        return launch;
    }

    public LoopbackProxy toSource() {
        return toSource;
    }

    public LoopbackProxy toTarget() {
        return toTarget;
    }

    public Path stateFile(String extension) {
        return launch.folder().resolve(launch.name() + "." + extension);
    }

    /** The latest start. */
    public Instance instance() {
        return instance;
    }

    public Instance startIn(Host host) {
        return follow(host.start(launch));
    }

    /** Takes this instance for the one that keeps the target from now on. */
    public Instance follow(Instance next) {
        assertNothingWasReadAgain();
        instance = next;
        copiedAt = 0;
        return next;
    }

    /** How many logged changes a plain sink has had. */
    public long changes() {
        return audit.changes();
    }

    /** How many of them came again. */
    public long repeats() {
        return audit.repeats();
    }

    /** Waits until the marker has arrived, and then compares once. */
    void assertEqual(Map<Table, List<String>> source, String marker) {
        instance.awaitThat(this + " has " + marker, () -> instance.isCaughtUp() && has(marker));
        for (Table table : Table.values()) {
            List<String> rows = launch.merges() ? target.lines(selectMerged(table)) : audit.rows(table);
            List<String> missing = without(source.get(table), rows);
            List<String> extra = without(rows, source.get(table));
            if (!missing.isEmpty() || !extra.isEmpty()) {
                throw new AssertionError(table.sqlName() + " differs in " + this + ".\nMissing: " + missing
                        + "\nExtra: " + extra + instance);
            }
        }
        assertNothingWasReadAgain();
        copied = true;
        copiedAt = instance.mark();
        audit.snapshotsAreOver();
    }

    /** Another snapshot would make the tables equal whatever was lost. */
    private void assertNothingWasReadAgain() {
        if (copied) {
            assertThat(instance.heard(copiedAt, "snapshot"))
                    .as("a second snapshot in %s%s", this, instance)
                    .isEmpty();
        }
    }

    private String selectMerged(Table table) {
        return launch.engine().selectMerged(source, table.sqlName(), table.columns);
    }

    private boolean has(String marker) {
        if (launch.merges()) {
            return !target.lines(selectMerged(Table.EVENTS) + " AND "
                            + launch.engine().onTarget("note") + " = '" + marker + "'")
                    .isEmpty();
        }
        StringJoiner taken = new StringJoiner(", ");
        for (String entry : target.lines("SELECT seq, line FROM journal ORDER BY seq")) {
            String[] parts = entry.split("\\|", 2);
            taken.add(parts[0]);
            audit.take(parts[1]);
        }
        if (taken.length() > 0) {
            target.execute("DELETE FROM journal WHERE seq IN (" + taken + ")");
        }
        return audit.rows(Table.EVENTS).stream().anyMatch(row -> row.endsWith(marker));
    }

    /** Counts equal rows, and shortens what is left for printing. */
    private static List<String> without(List<String> rows, List<String> others) {
        Map<String, Integer> counts = new HashMap<>();
        others.forEach(row -> counts.merge(row, 1, Integer::sum));
        return rows.stream()
                .filter(row -> counts.merge(row, -1, Integer::sum) < 0)
                .limit(10)
                .map(row -> row.substring(0, Math.min(70, row.length())))
                .toList();
    }

    @Override
    public void close() {
        toSource.close();
        toTarget.close();
        target.close();
        database.close();
    }

    @Override
    public String toString() {
        return "pipeline " + launch.name();
    }
}
