package dev.tailrace.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.Sink;
import dev.tailrace.TailraceException;
import dev.tailrace.testkit.SinkContract.Attack;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Each naive sink passes without its attack, and fails with it on the shortest history there is. */
class SinkContractTest {
    private final Map<Long, List<Object>> rows = new HashMap<>();
    private final Map<Long, OrderKey> versions = new HashMap<>();

    @Test
    void aSinkThatInsertsBlindlyIsCaughtByADuplicate() {
        Sink sink = batch -> {
            for (RowChange change : batch.rows()) {
                if (change.operation() == Operation.INSERT && rows.containsKey(id(change))) {
                    throw new SQLException("duplicate key", "23505");
                }
                apply(change);
            }
        };
        assertThat(failure(() -> sink, Attack.DUPLICATES)).isEqualTo("""
                The sink or a listener threw java.sql.SQLException
                duplicate key

                The shortest history found:
                  pipeline starts
                    write SCHEMA, SNAPSHOT_BEGUN, SWEEP
                  source: insert {id=1, name='name 1', note='note 1'}
                  pipeline starts
                    write INSERT {id=1, name='name 1', note='note 1'}
                    write the same batch again""");
    }

    @Test
    void aSinkWhoseLastWriteWinsIsCaughtByAReplayThatStopsHalfway() {
        assertThat(failure(() -> batch -> batch.rows().forEach(this::apply), Attack.UPDATE_AFTER_DELETE))
                .isEqualTo("""
                A replay has set the sink's rows back (- expected but missing, + found but not expected)
                - {id=1, name='name 2', note='note 2'}
                + {id=1, name='name 1', note='note 1'}

                The shortest history found:
                  pipeline starts
                    write SCHEMA, SNAPSHOT_BEGUN, SWEEP
                  source: insert {id=1, name='name 1', note='note 1'}
                  source: update {id=1, name='name 2', note='note 2'}
                  pipeline starts
                    write INSERT {id=1, name='name 1', note='note 1'}
                    write UPDATE {id=1, name='name 2', note='note 2'}
                  pipeline starts from an older checkpoint
                    write INSERT {id=1, name='name 1', note='note 1'}
                    stop""");
    }

    @Test
    void aSinkThatForgetsADeletedRowsOrderKeyIsCaughtWhenTheRowComesBack() {
        Supplier<Sink> sinks = () -> batch -> {
            for (RowChange change : batch.rows()) {
                if (!rows.containsKey(id(change)) || change.order().compareTo(versions.get(id(change))) > 0) {
                    versions.put(id(change), change.order());
                    apply(change);
                }
            }
        };
        assertThat(failure(sinks, Attack.UPDATE_AFTER_DELETE)).endsWith("""
                  source: insert {id=1, name='name 1', note='note 1'}
                  source: delete {id=1}
                  pipeline starts
                    write INSERT {id=1, name='name 1', note='note 1'}
                    write DELETE {id=1}
                  pipeline starts from an older checkpoint
                    write INSERT {id=1, name='name 1', note='note 1'}
                    stop
                """.stripTrailing());
    }

    @Test
    void aSinkThatDropsRepeatsByPositionAloneIsCaughtByACutTransaction() {
        AtomicReference<Position> done = new AtomicReference<>();
        Sink sink = batch -> {
            Position before = done.get();
            for (Change change : batch) {
                if (change instanceof RowChange row
                        && (row.operation() == Operation.READ || row.position().compareTo(before) > 0)) {
                    apply(row);
                }
                done.set(change.position());
            }
        };
        // Batches are small in any history, so this one fails whatever the attack.
        assertThat(shortest(contract(() -> sink), Attack.CUT_TRANSACTION)).isEqualTo("""
                The sink has caught up, and its rows are not the source's (- expected but missing, + found but not expected)
                - {id=1, name='name 2', note='note 2'}
                + {id=1, name='name 1', note='note 1'}

                The shortest history found:
                  pipeline starts
                    write SCHEMA, SNAPSHOT_BEGUN, SWEEP
                  source: insert {id=1, name='name 1', note='note 1'}; update {id=1, name='name 2', note='note 2'}
                  pipeline starts
                    write INSERT {id=1, name='name 1', note='note 1'}
                    write UPDATE {id=1, name='name 2', note='note 2'}""");
    }

    @Test
    void aSinkThatKeepsOnlyWhatASnapshotReadIsCaughtByAChangeAmongTheReads() {
        Set<Long> read = new HashSet<>();
        Sink sink = batch -> {
            for (Change change : batch) {
                if (change.operation() == Operation.SNAPSHOT_BEGUN) {
                    read.clear();
                } else if (change.operation() == Operation.SWEEP) {
                    rows.keySet().retainAll(read);
                } else if (change instanceof RowChange row) {
                    apply(row);
                    if (row.operation() == Operation.READ) {
                        read.add(id(row));
                    }
                }
            }
        };
        assertThat(shortest(contract(() -> sink), Attack.SWEEP))
                .contains("its rows are not the source's")
                .containsSubsequence("SNAPSHOT_BEGUN", "READ", "crash", "INSERT", "SWEEP");
    }

    @Test
    void aSinkThatTakesAbsentForNullIsCaught() {
        assertThat(failure(() -> batch -> batch.rows().forEach(this::apply), Attack.ABSENT_COLUMN))
                .isEqualTo("""
                The sink has caught up, and its rows are not the source's (- expected but missing, + found but not expected)
                - {id=1, name='name 2', note='note 1'}
                + {id=1, name='name 2', note=null}

                The shortest history found:
                  pipeline starts
                    write SCHEMA, SNAPSHOT_BEGUN, SWEEP
                  source: insert {id=1, name='name 1', note='note 1'}
                  source: update {id=1, name='name 2', note=<absent>}
                  pipeline starts
                    write INSERT {id=1, name='name 1', note='note 1'}, UPDATE {id=1, name='name 2', note=<absent>}""");
    }

    @Test
    void aSinkThatBuffersWithoutSayingSoIsCaughtByACrash() {
        Supplier<Sink> sinks = () -> new Sink() {
            private final List<RowChange> buffer = new ArrayList<>();

            @Override
            public void write(Batch batch) {
                buffer.addAll(batch.rows());
            }

            @Override
            public void close() {
                buffer.forEach(SinkContractTest.this::apply);
            }
        };
        assertThat(failure(sinks, Attack.CRASH_BEFORE_CHECKPOINT)).isEqualTo("""
                The sink has said that all is durable, and its rows are not the source's (- expected but missing, + found but not expected)
                - {id=1, name='name 1', note='note 1'}

                The shortest history found:
                  pipeline starts
                    write SCHEMA, SNAPSHOT_BEGUN, SWEEP
                  source: insert {id=1, name='name 1', note='note 1'}
                  pipeline starts
                    write INSERT {id=1, name='name 1', note='note 1'}
                    crash before flush()""");
    }

    @Test
    void aSinkThatIgnoresTableEventsIsCaughtByATruncateAndByASweep() {
        Sink sink = batch -> batch.rows().forEach(this::apply);
        assertThat(failure(() -> sink, Attack.TRUNCATE)).contains("source: truncate");
        assertThat(failure(() -> sink, Attack.SWEEP)).isEqualTo("""
                The sink has caught up, and its rows are not the source's (- expected but missing, + found but not expected)
                + {id=1, name='name 1', note='note 1'}

                The shortest history found:
                  source: insert {id=1, name='name 1', note='note 1'}
                  pipeline starts
                    write SCHEMA, SNAPSHOT_BEGUN, READ {id=1, name='name 1', note='note 1'}, SWEEP
                    crash before the checkpoint
                  source: delete {id=1}
                  pipeline starts
                    write SCHEMA, SNAPSHOT_BEGUN, SWEEP""");
    }

    @Test
    void aSinkThatPassesOverTheInsertOfAChangedKeyIsCaught() {
        Sink sink = batch ->
                batch.rows().stream().filter(row -> row.oldKey() == null).forEach(this::apply);
        assertThat(failure(() -> sink, Attack.KEY_CHANGE)).isEqualTo("""
                The sink has caught up, and its rows are not the source's (- expected but missing, + found but not expected)
                - {id=2, name='name 2', note='note 2'}

                The shortest history found:
                  source: insert {id=1, name='name 1', note='note 1'}
                  pipeline starts
                    write SCHEMA, SNAPSHOT_BEGUN, READ {id=1, name='name 1', note='note 1'}, SWEEP
                  source: update {id=1} to {id=2, name='name 2', note='note 2'}
                  pipeline starts
                    write DELETE {id=1}, INSERT {id=2, name='name 2', note='note 2'}""");
    }

    @Test
    void aSinkThatKeepsItsCheckpointGetsNoRepeatUnlessItAsksForThem() {
        for (boolean repeats : List.of(false, true)) {
            SinkContract contract = new SinkContract() {
                private Checkpoint checkpoint;
                private final Set<OrderKey> seen = new HashSet<>();

                @Override
                protected Sink makeSink(boolean empty) {
                    if (empty) {
                        rows.clear();
                        seen.clear();
                        checkpoint = null;
                    }
                    return new CheckpointingSink() {
                        @Override
                        public Optional<Checkpoint> loadCheckpoint(String pipeline) {
                            return Optional.ofNullable(checkpoint);
                        }

                        @Override
                        public void write(Batch batch) {
                            for (RowChange change : batch.rows()) {
                                if (!seen.add(change.order())) {
                                    throw new TailraceException("a repeat");
                                }
                                apply(change);
                            }
                            checkpoint = batch.checkpoint();
                        }
                    };
                }

                @Override
                protected boolean changesDuringSnapshots() {
                    return true;
                }

                @Override
                protected Collection<?> readRows() {
                    return rows.values();
                }

                @Override
                protected int histories() {
                    return 3;
                }

                @Override
                protected boolean repeatsBehindOwnCheckpoint() {
                    return repeats;
                }
            };
            contract.check(Attack.CRASH_BEFORE_CHECKPOINT, Attack.CUT_TRANSACTION);
            for (Attack attack : List.of(Attack.DUPLICATES, Attack.OLD_CHECKPOINT, Attack.UPDATE_AFTER_DELETE)) {
                if (repeats) {
                    assertThatThrownBy(() -> contract.check(attack)).hasMessageStartingWith("a repeat");
                } else {
                    contract.check(attack);
                }
            }
        }
    }

    @Test
    void thePrintedSeedGivesTheSameFailureAtOnce() {
        Sink sink = batch -> batch.rows().stream()
                .filter(row -> id(row) != 4 || row.after() != null)
                .forEach(this::apply);
        String first = message(contract(() -> sink, 20));
        Matcher seed = Pattern.compile("Run it again with -D(\\S+)=(\\d+)$").matcher(first);
        assertThat(seed.find()).isTrue();
        assertThat(seed.group(2)).as("a later history than the first").isNotEqualTo("1");
        System.setProperty(seed.group(1), seed.group(2));
        try {
            assertThat(message(contract(() -> sink, 1))).isEqualTo(first);
        } finally {
            System.clearProperty(seed.group(1));
        }
    }

    @Test
    void theFixedHistoriesStrikeWithNoRandomOnes() {
        SinkContract contract = contract(() -> batch -> batch.rows().forEach(this::apply), 0);
        for (Attack attack : List.of(Attack.UPDATE_AFTER_DELETE, Attack.ABSENT_COLUMN, Attack.TRUNCATE, Attack.SWEEP)) {
            assertThatThrownBy(() -> contract.check(attack), attack.name()).isInstanceOf(AssertionError.class);
        }
    }

    @Test
    void aMixOfAttacksRunsTheFixedHistoryOfEach() {
        SinkContract contract = contract(() -> batch -> batch.rows().forEach(this::apply), 0);
        assertThat(message(contract, Attack.DUPLICATES, Attack.TRUNCATE)).contains("source: truncate");
    }

    @Test
    void aStoreThatIsNotEmptiedIsNamed() {
        assertThat(message(contract(() -> batch -> rows.put(9L, List.of(9, "left", "over")))))
                .contains("check that makeSink(true) empties the store");
    }

    private String failure(Supplier<Sink> sinks, Attack attack) {
        contract(sinks, 5).check();
        return shortest(contract(sinks), attack);
    }

    private static String shortest(SinkContract contract, Attack attack) {
        return message(contract, attack).replaceFirst("\n+Seed .*$", "");
    }

    private static String message(SinkContract contract, Attack... attacks) {
        return assertThrows(AssertionError.class, () -> contract.check(attacks)).getMessage();
    }

    private SinkContract contract(Supplier<Sink> sinks) {
        return contract(sinks, 20);
    }

    private SinkContract contract(Supplier<Sink> sinks, int histories) {
        return new SinkContract() {
            @Override
            protected Sink makeSink(boolean empty) {
                if (empty) {
                    rows.clear();
                }
                return sinks.get();
            }

            @Override
            protected boolean changesDuringSnapshots() {
                return true;
            }

            @Override
            protected Collection<?> readRows() {
                return rows.values();
            }

            @Override
            protected int histories() {
                return histories;
            }
        };
    }

    private void apply(RowChange change) {
        Row row = change.after();
        if (row == null) {
            rows.remove(id(change));
        } else {
            rows.put(
                    id(change),
                    Arrays.asList(id(change), row.get("name"), row.isAbsent("note") ? null : row.get("note")));
        }
    }

    private static long id(RowChange change) {
        return change.key().getLong("id");
    }
}
