package dev.tailrace.postgres.internal.preflight;

import dev.tailrace.Finding;
import dev.tailrace.TableId;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.postgres.internal.catalog.PgRelation;
import dev.tailrace.postgres.internal.catalog.PgTable;
import dev.tailrace.postgres.internal.connection.Server;
import dev.tailrace.postgres.internal.replication.Publication;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether we may make the publication, or whether the one that exists gives every change. */
public final class PublicationChecks {
    private static final String OR_GIVEN =
            " Or have an administrator make a publication, and name it with publication(...) or --publication.";

    private PublicationChecks() {}

    public static List<Finding> run(
            Connection control,
            Server server,
            Publication publication,
            Optional<Publication.Definition> existing,
            List<PgTable> tables)
            throws SQLException {
        List<Finding> findings = new ArrayList<>();
        String name = SqlNames.quote(publication.name());
        String onPrimary = server.standby() ? "on the primary, " : "";
        List<PgTable> missing = tables.stream()
                .filter(table ->
                        existing.filter(found -> found.publishes(table)).isEmpty())
                .toList();
        if (publication.isOwn() && server.standby()) {
            if (!missing.isEmpty()) {
                findings.add(Finding.of(
                        "The server is a standby, where no publication can be made.",
                        "on the primary, run " + new Publication(control, server, "tailrace", false).creation(tables)
                                + "; and name it with publication(...) or --publication. Or use the primary's URL."));
            }
        } else if (publication.isOwn()) {
            checkRights(control, server, name, existing, missing, findings);
        } else if (existing.isEmpty()) {
            findings.add(Finding.of(
                    "Publication " + name + " does not exist in database " + server.database() + ".",
                    onPrimary + publication.creation(tables) + ";"));
        } else {
            missing.forEach(table -> findings.add(Finding.of(
                    "Publication " + name + " does not have " + table.id() + ".",
                    onPrimary + "ALTER PUBLICATION " + name + " ADD TABLE ONLY " + SqlNames.quote(table.id()) + ";")));
        }
        for (TableId table : publication.blockedTables()) {
            findings.add(Finding.of(
                    "UPDATE and DELETE on " + table + " fail now: its replica identity no longer fits the row filter or"
                            + " column list in publication " + name + ".",
                    onPrimary + withoutClauses(name, table)
                            + " The table is then read again. Or start the pipeline, which"
                            + " ends the failures without that."));
        }
        existing.ifPresent(found -> findings.addAll(ofDefinition(publication, found, tables)));
        return findings;
    }

    private static void checkRights(
            Connection control,
            Server server,
            String name,
            Optional<Publication.Definition> existing,
            List<PgTable> missing,
            List<Finding> findings)
            throws SQLException {
        String user = SqlNames.quote(server.user());

        if (existing.isEmpty()
                && !Sql.one(
                        control,
                        "SELECT has_database_privilege(current_database(), 'CREATE')",
                        row -> row.getBoolean(1))) {
            findings.add(Finding.of(
                    "Role " + server.user() + " may not create a publication in database " + server.database() + ".",
                    "GRANT CREATE ON DATABASE " + SqlNames.quote(server.database()) + " TO " + user + ";" + OR_GIVEN));
        } else if (existing.isPresent() && !existing.get().ownedByUs() && !missing.isEmpty()) {
            findings.add(Finding.of(
                    "Role " + server.user() + " may not add tables to publication " + name + ".",
                    "ALTER PUBLICATION " + name + " OWNER TO " + user + ";"));
        }
        for (PgTable table : missing) {
            if (!table.access().owner()) {
                findings.add(Finding.of(
                        "Role " + server.user() + " does not own " + table.id() + ", so it cannot publish it.",
                        "GRANT the owner's role TO " + user + ";" + OR_GIVEN));
            }
        }
    }

    /** What would make the server leave out changes of a table that it publishes. */
    public static List<Finding> ofDefinition(
            Publication publication, Publication.Definition definition, Collection<PgTable> tables) {
        List<Finding> findings = new ArrayList<>();
        String name = SqlNames.quote(publication.name());
        String catchUp = " If the pipeline has run since, also `cdc resnapshot`.";
        if (!definition.allOperations()) {
            findings.add(Finding.of(
                    "Publication " + name + " leaves out some kinds of change.",
                    "ALTER PUBLICATION " + name + " SET (publish = 'insert, update, delete, truncate');" + catchUp));
        }
        if (definition.viaRoot()
                && tables.stream()
                        .anyMatch(table -> table.isPartitioned() || table.root().partition())) {
            findings.add(Finding.of(
                    "Publication " + name
                            + " has publish_via_partition_root, which hides changes of single partitions.",
                    "ALTER PUBLICATION " + name + " SET (publish_via_partition_root = false);" + catchUp));
        }
        for (PgTable table : tables) {
            for (long oid : Stream.concat(Stream.of(table.root()), table.leaves().stream())
                    .map(PgRelation::oid)
                    .distinct()
                    .toList()) {
                Publication.Member member = definition.members().get(oid);
                if (member != null
                        && (member.rowFilter() || member.hidesColumnsOf(table))
                        && (member.pushed().isEmpty() || !publication.isOwn())) {

                    findings.add(Finding.of(
                            "Publication " + name + " has a row filter or column list on " + member.table()
                                    + ", so the log would not match the snapshot.",
                            withoutClauses(name, member.table()) + catchUp));
                }
            }
        }
        return findings;
    }

    private static String withoutClauses(String publication, TableId table) {
        String only = " TABLE ONLY " + SqlNames.quote(table) + ";";
        return "ALTER PUBLICATION " + publication + " DROP" + only + " ALTER PUBLICATION " + publication + " ADD"
                + only;
    }
}
