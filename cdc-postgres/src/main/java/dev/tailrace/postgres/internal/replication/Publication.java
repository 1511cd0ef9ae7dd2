package dev.tailrace.postgres.internal.replication;

import static java.util.stream.Collectors.joining;

import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.internal.filter.Rules;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.postgres.internal.catalog.PgRelation;
import dev.tailrace.postgres.internal.catalog.PgTable;
import dev.tailrace.postgres.internal.connection.PgText;
import dev.tailrace.postgres.internal.connection.Server;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The publication that decides which tables' changes the slot gives. */
public final class Publication {
    private static final Logger LOG = LoggerFactory.getLogger(Publication.class);
    private static final String UNIQUE_VIOLATION = "23505";
    private static final String DUPLICATE_OBJECT = "42710";

    /** A statement locks each table that it names, and the server has room for only so many locks. */
    private static final int TABLES_PER_STATEMENT = 500;

    /**
     * A table that is named in a publication.
     *
     * @param oid of the membership itself, which is new if the table was taken out and put back, unless we did so in one step
     * @param columns its column list; empty if it has none
     * @param pushed the signature of the row filter and column list if we made them, else empty
     */
    public record Member(long oid, TableId table, boolean rowFilter, Set<String> columns, String pushed) {
        /** A generated column counts as hidden, since it may be worked out from any other. */
        public boolean hidesColumnsOf(PgTable captured) {
            return !columns.isEmpty()
                    && captured.capturedColumns().stream()
                            .anyMatch(column -> column.generation() != null || !columns.contains(column.name()));
        }
    }

    /** A publication as the catalog has it. Members are by table OID. */
    public record Definition(
            long oid,
            boolean ownedByUs,
            boolean allTables,
            boolean allOperations,
            boolean viaRoot,
            boolean generatedColumns,
            Set<String> schemas,
            Map<Long, Member> members) {

        public boolean publishes(PgTable table) {
            return allTables
                    || members.containsKey(table.oid())
                    || schemas.contains(table.id().schema())
                    || table.safeToPublish().stream().allMatch(relation -> members.containsKey(relation.oid()));
        }

        /** Whether a column list keeps a captured column out of the log, as it does one that was added since. */
        public boolean hidesColumnsOf(PgTable table) {
            Member member = members.get(table.oid());
            return member != null && member.hidesColumnsOf(table);
        }
    }

    private final Connection control;
    private final Server server;
    private final String name;
    private final boolean own;
    private final Rules rules;
    private final boolean shared;

    public Publication(Connection control, Server server, String name, boolean own) {
        this(control, server, name, own, Rules.NONE, false);
    }

    /** {@code shared} says whether other instances, with rules of their own, may read it too. */
    public Publication(Connection control, Server server, String name, boolean own, Rules rules, boolean shared) {
        this.rules = rules;
        this.shared = shared;
        this.control = control;
        this.server = server;
        this.name = name;
        this.own = own;
    }

    public String name() {
        return name;
    }

    public boolean isOwn() {
        return own;
    }

    /** Reads the catalogs directly, since {@code pg_publication_tables} locks each table. */
    public Optional<Definition> read() throws SQLException {
        return Sql.first(
                control,
                """
                SELECT oid, pg_has_role(pubowner, 'USAGE'), puballtables, pubinsert AND pubupdate AND pubdelete AND pubtruncate,
                       pubviaroot, to_jsonb(p) ->> 'pubgencols' = 's', obj_description(oid, 'pg_publication')
                FROM pg_publication p WHERE pubname = ?
                """,
                row -> new Definition(
                        row.getLong(1),
                        row.getBoolean(2),
                        row.getBoolean(3),
                        row.getBoolean(4),
                        row.getBoolean(5),
                        row.getBoolean(6),
                        schemas(row.getLong(1)),
                        members(row.getLong(1), Lineage.parse(row.getString(7)))),
                name);
    }

    private Set<String> schemas(long oid) throws SQLException {
        return server.majorVersion() < 15 ? Set.of() : Set.copyOf(Sql.list(control, """
                SELECT nspname FROM pg_publication_namespace p JOIN pg_namespace n ON n.oid = pnnspid WHERE pnpubid = ?::oid
                """, row -> row.getString(1), oid));
    }

    private Map<Long, Member> members(long oid, Map<Long, Lineage> lineages) throws SQLException {
        return Sql.list(
                        control,
                        """
                        SELECT prrelid, r.oid, nspname, relname, to_jsonb(r) ->> 'prqual' IS NOT NULL,
                               ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = prrelid
                                     AND attnum = ANY (translate(to_jsonb(r) ->> 'prattrs', '[]', '{}')::int2[]))
                        FROM pg_publication_rel r JOIN pg_class c ON c.oid = prrelid JOIN pg_namespace n ON n.oid = relnamespace
                        WHERE prpubid = ?::oid
                        """,
                        row -> {
                            Lineage lineage = lineages.getOrDefault(row.getLong(2), new Lineage(row.getLong(2), ""));
                            return Map.entry(
                                    row.getLong(1),
                                    new Member(
                                            lineage.first(),
                                            new TableId(row.getString(3), row.getString(4)),
                                            row.getBoolean(5),
                                            Set.of((String[]) row.getArray(6).getArray()),
                                            lineage.signature()));
                        },
                        oid)
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Makes our own publication hold exactly these tables, and returns the publication's OID. */
    public long publish(List<PgTable> tables) throws SQLException {
        if (own && !server.standby()) {
            try {
                Optional<Definition> existing = read();
                if (existing.isEmpty() && (shared || tables.size() <= TABLES_PER_STATEMENT)) {
                    Sql.execute(control, creation(tables));
                } else if (existing.isEmpty()) {
                    Sql.execute(control, creation(List.of()));
                    adjust(require(), tables);
                } else {
                    adjust(existing.get(), tables);
                }
            } catch (SQLException e) {
                // Another ephemeral instance got there first.
                if (!UNIQUE_VIOLATION.equals(e.getSQLState()) && !DUPLICATE_OBJECT.equals(e.getSQLState())) {
                    throw Failures.sql("Cannot set up publication " + name, e);
                }
            }
        }
        tables.forEach(table ->
                wanted(table).omissions().forEach(omission -> LOG.warn("{} Tailrace filters it instead.", omission)));
        return pushDown(require(), tables).oid();
    }

    /** Gives each table of our own publication the row filter and column list that are wanted and safe by now. */
    public Definition pushDown(Definition existing, Collection<PgTable> tables) throws SQLException {
        Map<TableId, PushDown> due = new LinkedHashMap<>();
        for (PgTable table : tables) {
            Member member = existing.members().get(table.oid());
            PushDown wanted = wanted(table);
            if (own && !server.standby() && member != null && !member.pushed().equals(wanted.signature())) {
                due.put(member.table(), wanted);
            }
        }
        return due.isEmpty() ? existing : change(existing, due);
    }

    /** The tables, selected or not, whose UPDATE and DELETE fail on a row filter or column list in our own publication. */
    public List<TableId> blockedTables() throws SQLException {
        return !own || shared || server.majorVersion() < 15
                ? List.of()
                : Sql.list(control, """
                SELECT nspname, relname
                FROM pg_publication p JOIN pg_publication_rel r ON prpubid = p.oid
                JOIN pg_class c ON c.oid = prrelid JOIN pg_namespace n ON n.oid = relnamespace
                LEFT JOIN LATERAL (
                  SELECT (indkey::int2[])[0:indnkeyatts - 1] AS columns FROM pg_index WHERE indrelid = c.oid
                  AND CASE relreplident WHEN 'd' THEN indisprimary AND indimmediate WHEN 'i' THEN indisreplident END
                ) replica ON true
                WHERE pubname = ? AND (prqual IS NOT NULL OR prattrs IS NOT NULL)
                  AND CASE WHEN relreplident = 'f' THEN prattrs IS NOT NULL
                      ELSE NOT replica.columns <@ prattrs::int2[] OR NOT replica.columns @> ARRAY(
                        SELECT used[1]::int2 FROM regexp_matches(prqual::text, ':varattno ([0-9]+)', 'g') used) END
                ORDER BY 1, 2
                """, row -> new TableId(row.getString(1), row.getString(2)), name);
    }

    /** Has the server send all of each {@linkplain #blockedTables blocked table}, until {@link #pushDown} is next called. */
    public void unblock() throws SQLException {
        List<TableId> blocked = server.standby() ? List.of() : blockedTables();
        if (blocked.isEmpty()) {
            return;
        }
        Definition existing = require();
        Map<TableId, PushDown> due = new LinkedHashMap<>();
        existing.members().values().stream()
                .filter(member -> !member.pushed().isEmpty()) // the preflight must see a clause that another made
                .map(Member::table)
                .filter(Set.copyOf(blocked)::contains)
                .forEach(table -> due.put(table, PushDown.NONE));
        if (existing.ownedByUs() && !due.isEmpty()) {
            change(existing, due);
            due.keySet()
                    .forEach(table -> LOG.warn(
                            "The replica identity of {} has changed, so push-down made UPDATE and DELETE on it fail until now.",
                            table));
        }
    }

    private Definition change(Definition existing, Map<TableId, PushDown> due) throws SQLException {
        try {
            Sql.execute(control, "BEGIN");
            replace(existing, due);
            Sql.execute(control, "COMMIT");
        } catch (SQLException e) {
            Failures.closeQuietly(() -> Sql.execute(control, "ROLLBACK"));
            throw Failures.sql("Cannot change the row filters and column lists of publication " + name, e);
        }
        due.forEach((table, pushed) ->
                LOG.info("The server now {} {}.", pushed.clause().isEmpty() ? "sends all of" : "filters", table));
        return require();
    }

    private void replace(Definition existing, Map<TableId, PushDown> due) throws SQLException {
        alter("DROP TABLE " + only(due.keySet().stream()));
        alter("ADD TABLE "
                + due.entrySet().stream()
                        .map(entry -> "ONLY " + SqlNames.quote(entry.getKey())
                                + entry.getValue().clause())
                        .collect(joining(", ")));

        Map<Long, Lineage> lineages = new HashMap<>();
        members(existing.oid(), Map.of()).forEach((table, now) -> {
            Member was = existing.members().get(table);
            if (was != null && was.oid() != now.oid()) {
                PushDown pushed = due.get(was.table());
                lineages.put(now.oid(), new Lineage(was.oid(), pushed == null ? was.pushed() : pushed.signature()));
            }
        });
        Sql.execute(
                control,
                "COMMENT ON PUBLICATION " + SqlNames.quote(name) + " IS " + PgText.literal(Lineage.format(lineages)));
    }

    private PushDown wanted(PgTable table) {
        if (!rules.pushDown()) {
            return PushDown.NONE;
        }
        String obstacle = server.majorVersion() < 15
                ? "that needs PostgreSQL 15"
                : !own
                        ? "the publication is an administrator's"
                        : shared ? "ephemeral instances share the publication" : null;
        return PushDown.of(table, rules, obstacle);
    }

    Definition require() throws SQLException {
        return read().orElseThrow(() -> new RetryableException("Publication " + name + " was dropped."));
    }

    /** The statement that makes a publication fit for these tables. */
    public String creation(Collection<PgTable> tables) {
        String members = only(
                tables.stream().flatMap(table -> table.safeToPublish().stream()).map(PgRelation::name));
        return "CREATE PUBLICATION " + SqlNames.quote(name) + (members.isEmpty() ? "" : " FOR TABLE " + members)
                + (server.majorVersion() >= 18 ? " WITH (publish_generated_columns = stored)" : "");
    }

    private void adjust(Definition existing, List<PgTable> tables) throws SQLException {
        Map<Long, Member> surplus = new HashMap<>(existing.members());
        List<TableId> missing = new ArrayList<>();
        for (PgTable table : tables) {
            if (surplus.remove(table.oid()) == null) {
                table.safeToPublish().stream()
                        .filter(relation -> surplus.remove(relation.oid()) == null)
                        .forEach(relation -> missing.add(relation.name()));
            }
        }
        alterInSteps("ADD", missing);
        alterInSteps("DROP", surplus.values().stream().map(Member::table).toList());
    }

    /** A shared publication changes at once, since another instance may be about to rely on it. */
    private void alterInSteps(String verb, List<TableId> tables) throws SQLException {
        int step = shared ? tables.size() : TABLES_PER_STATEMENT;
        for (int from = 0; from < tables.size(); from += step) {
            alter(verb + " TABLE " + only(tables.subList(from, Math.min(from + step, tables.size())).stream()));
        }
    }

    private void alter(String action) throws SQLException {
        Sql.execute(control, "ALTER PUBLICATION " + SqlNames.quote(name) + " " + action);
    }

    /** Without ONLY, inheritance children would be published too, and they inherit no key. */
    private static String only(Stream<TableId> tables) {
        return tables.map(table -> "ONLY " + SqlNames.quote(table)).collect(joining(", "));
    }
}
