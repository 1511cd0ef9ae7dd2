package dev.tailrace.postgres.internal.pgoutput;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Outbox;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableId;
import dev.tailrace.internal.checkpoint.AppliedRules;
import dev.tailrace.internal.checkpoint.CheckpointFormat;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.filter.Screen;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.postgres.PostgresSource;
import dev.tailrace.postgres.internal.PostgresConnector;
import dev.tailrace.postgres.internal.catalog.PgColumn;
import dev.tailrace.postgres.internal.catalog.PgRelation;
import dev.tailrace.postgres.internal.catalog.PgTable;
import dev.tailrace.postgres.internal.catalog.TableNotes;
import dev.tailrace.postgres.internal.replication.History;
import dev.tailrace.postgres.internal.status.PostgresStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Opens checkpoints that pipelines of this source have stored. Users have such files, so these never change. */
class StoredCheckpointTest {
    private static final TableId PEOPLE = new TableId("public", "people");

    @Test
    void aResumePointInsideATransactionKeepsItsMeaning() throws IOException {
        ResumePoint point = stored("mid-snapshot").resume();

        assertThat(point.position()).isEqualTo(Position.of(1, 0x2AAEC00));
        assertThat(History.timelineOf(point)).isEqualTo(1);
        assertThat(History.wasOnStandby(point)).isFalse();
        assertThat(point.data()).containsEntry(PostgresStatus.PUBLICATION, "16560");
        assertThat(Landmark.of(point)).isEqualTo(new Landmark(0x2AAEF10, 3, 0x2AAED88));
        assertThat(Landmark.put(point, Landmark.of(point))).isEqualTo(point);
    }

    @Test
    void theNotesOfAPlainAndOfAPartitionedTableKeepTheirMeaning() throws IOException {
        Map<String, String> plain = tableOf(stored("mid-snapshot")).notes();
        Map<String, String> partitioned = tableOf(stored("partitioned")).notes();

        assertThat(TableNotes.oid(plain)).isEqualTo(16502);
        assertThat(TableNotes.leaves(plain)).isEqualTo(Map.of(16502L, new TableNotes.Leaf(16502, "+0")));
        assertThat(TableNotes.oid(partitioned)).isEqualTo(16469);
        assertThat(TableNotes.leaves(partitioned)).containsEntry(16483L, new TableNotes.Leaf(16483, "/777+0"));
        assertThat(TableNotes.leafOids(partitioned)).containsExactlyInAnyOrder(16475L, 16483L, 16493L);
    }

    @Test
    void oneFromAGivenSlotOnAStandbyKeepsItsMeaning() throws IOException {
        PipelineState state = stored("standby");
        ResumePoint point = state.resume();

        assertThat(History.wasOnStandby(point)).isTrue();
        assertThat(point.data()).containsEntry(PostgresStatus.SLOT, "given_slot");
        assertThat(MessagePrefixes.of(point).prefixes()).containsExactly("orders", "audit.*");
        assertThat(state.tables()).containsExactlyInAnyOrder(Outbox.MESSAGE_TABLE, PEOPLE);
    }

    /** With another fingerprint, an upgrade would read the table again. */
    @Test
    void theSameFilterAndMasksGiveWhatWasStored() throws IOException {
        PipelineState state = stored("standby");
        TableState people = state.tableStates().get(PEOPLE);
        PostgresSource source = PostgresSource.builder("jdbc:postgresql:unused")
                .tables("people")
                .excludeColumns("people.secret")
                .mask("people.phone")
                .mask("people.born", "hidden")
                .hash("0123456789abcdef", "people.mail")
                .where("people", "id > 0")
                .build();
        TableSelection selection =
                ((PostgresConnector) source.connector()).options().selection().in("public");
        Set<String> masked = Set.of("born", "mail", "phone");

        assertThat(new Screen(selection.rules(), state.pipelineId()).applied(people.schema()))
                .isEqualTo(people.rules())
                .isEqualTo(new AppliedRules("4c1cc6d8d8e95cd6", masked, masked));
        assertThat(selection.accepted(List.of(people.schema())))
                .isEqualTo(state.exclusions())
                .hasSize(5);
    }

    @Test
    void theNotesStillTellThatARenamedColumnWasExcludedOrMasked() throws IOException {
        TableState people = stored("standby").tableStates().get(PEOPLE);

        TableNotes.requireNoneUnveiled(people, peopleWithRenamedColumn(1));
        assertThatThrownBy(() -> TableNotes.requireNoneUnveiled(people, peopleWithRenamedColumn(2)))
                .hasMessageContainingAll("secret", "renamed_to", "exclu");
        assertThatThrownBy(() -> TableNotes.requireNoneUnveiled(people, peopleWithRenamedColumn(3)))
                .hasMessageContainingAll("phone", "renamed_to", "mask");
    }

    private static PgTable peopleWithRenamedColumn(int number) {
        PgRelation relation =
                new PgRelation(16399, PEOPLE, 'r', true, 'd', 16399, "", false, false, 0, List.of(), List.of(), false);
        PgColumn column = new PgColumn(number, "renamed_to", null, "", true, false, true, false, null, null);
        return new PgTable(relation, List.of(relation), List.of(column), null, null);
    }

    private static PipelineState stored(String name) throws IOException {
        return CheckpointFormat.parse(Files.readString(Path.of("src/test/resources/stored", name + ".checkpoint")));
    }

    private static TableState tableOf(PipelineState state) {
        return state.tableStates().values().iterator().next();
    }
}
