package dev.tailrace.postgres.internal;

import dev.tailrace.Finding;
import dev.tailrace.PreflightException;
import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.internal.change.LogOnly;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.internal.source.SourceTable;
import dev.tailrace.internal.source.TableDrift;
import dev.tailrace.postgres.internal.catalog.Catalog;
import dev.tailrace.postgres.internal.catalog.CatalogWatch;
import dev.tailrace.postgres.internal.catalog.PgTable;
import dev.tailrace.postgres.internal.catalog.TableNotes;
import dev.tailrace.postgres.internal.connection.Server;
import dev.tailrace.postgres.internal.preflight.PublicationChecks;
import dev.tailrace.postgres.internal.preflight.TableChecks;
import dev.tailrace.postgres.internal.replication.Publication;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables that a session selected as it connected, and whether the server can still give all their changes. */
final class SelectedTables {
    private final Connection control;
    private final Server server;
    private final Catalog catalog;
    private final TableSelection selection;
    private final PipelineState state;
    private final boolean ephemeral;

    private List<PgTable> selected = List.of();

    SelectedTables(
            Connection control,
            Server server,
            Catalog catalog,
            TableSelection selection,
            PipelineState state,
            boolean ephemeral) {
        this.control = control;
        this.server = server;
        this.catalog = catalog;
        this.selection = selection;
        this.state = state;
        this.ephemeral = ephemeral;
    }

    void load(List<TableId> ids) throws SQLException {
        selected = List.copyOf(catalog.load(ids).values());
    }

    List<PgTable> tables() {
        return selected;
    }

    /** Adds what stands in the way of a start to the findings so far, and describes the tables for core. */
    List<SourceTable> check(Publication publication, Optional<Publication.Definition> published, List<Finding> findings)
            throws SQLException {
        findings.addAll(PublicationChecks.run(control, server, publication, published, selected));
        boolean storedArePublished =
                published.map(Publication.Definition::generatedColumns).orElse(server.majorVersion() >= 18);
        findings.addAll(new TableChecks(server, selection, storedArePublished).beforeStart(selected));
        catalog.checkExclusions(selected, findings);
        List<SourceTable> tables = Stream.concat(
                        selected.stream().map(table -> TableNotes.describe(table, published)),
                        Stream.of(SourceTable.MESSAGES).filter(unused -> selection.hasMessages()))
                .sorted(Comparator.comparing(table -> table.schema().table()))
                .toList();
        selection.checkRules(tables.stream().map(SourceTable::schema).toList(), findings);
        if (ephemeral && findings.isEmpty()) { // the log that would show a rename is lost in the gap
            for (PgTable table : selected) {
                Optional.ofNullable(state.tableStates().get(table.id()))
                        .ifPresent(known -> TableNotes.requireNoneUnveiled(known, table));
            }
        }
        return tables;
    }

    /** Compares the catalog with the tables' states, and stops if their changes would no longer all be published. */
    List<TableDrift> watch(Publication publication, Publication.Definition found, Map<TableId, TableState> tables)
            throws SQLException {
        Map<TableId, PgTable> now =
                catalog.load(selected.stream().map(PgTable::id).toList());
        // Before any stop, since a changed replica identity can make what is pushed down fail the application's writes.
        Publication.Definition published = publication.pushDown(found, now.values());
        List<Finding> findings = new ArrayList<>(
                new TableChecks(server, selection, published.generatedColumns()).whileRunning(now.values()));
        findings.addAll(PublicationChecks.ofDefinition(publication, published, now.values()));
        catalog.requireExclusionsMatch(now.values());
        if (!findings.isEmpty()) {
            throw new PreflightException(findings);
        }
        for (PgTable table : now.values()) {
            if (publication.isOwn() && table.isPartitioned() && !published.publishes(table)) {
                throw new RetryableException(table.id() + " has a partition that the next connect will publish.");
            }
        }
        return new CatalogWatch(control, published, ephemeral).compare(tables, now);
    }

    /** The tables that have come to match a pattern. */
    List<TableId> newMatches() throws SQLException {
        if (!selection.hasPattern()) {
            return List.of();
        }
        Set<TableId> known = selected.stream().map(PgTable::id).collect(Collectors.toSet());
        return catalog.resolveSelection(new ArrayList<>()).stream()
                .filter(id -> !known.contains(id))
                .toList();
    }

    boolean hasLostTable() {
        Set<TableId> present = selected.stream().map(PgTable::id).collect(Collectors.toSet());
        return state.placedTables().stream()
                .anyMatch(id -> !present.contains(id) && !LogOnly.is(id) && selection.selects(id));
    }
}
