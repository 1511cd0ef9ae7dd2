package dev.tailrace.postgres.internal.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.filter.RowFilter;
import dev.tailrace.internal.filter.Rules;
import dev.tailrace.internal.filter.UnfitFilterException;
import dev.tailrace.internal.selection.SqlNames;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A selected table in the catalog.
 *
 * @param leaves the relations that hold its rows: itself, or its partitions at any depth
 */
public record PgTable(
        PgRelation root, List<PgRelation> leaves, List<PgColumn> columns, Access access, TableSchema schema) {
    /** What our role may do with the table. */
    public record Access(boolean owner, boolean schemaUsage, boolean rowSecurity) {}

    static PgTable of(PgRelation root, List<PgRelation> leaves, List<PgColumn> columns, Access access) {
        List<PgColumn> captured = columns.stream().filter(PgColumn::captured).toList();
        List<String> key = keyOf(root);
        return new PgTable(
                root,
                leaves,
                columns,
                access,
                TableSchema.of(
                        "postgresql",
                        root.name(),
                        captured.stream().map(PgColumn::column).toList(),
                        captured.stream()
                                .map(PgColumn::name)
                                .filter(key::contains)
                                .toList()));
    }

    /** The log identifies rows by the replica identity, so that is the key. Under FULL, the primary key is. */
    private static List<String> keyOf(PgRelation root) {
        return root.identityKey().isEmpty() ? root.primaryKey() : root.identityKey();
    }

    /** With excluded columns too, unlike the schema's. */
    public List<String> key() {
        return keyOf(root);
    }

    /** As the text of an SQL array. */
    static String oids(Collection<PgTable> tables) {
        return tables.stream().map(table -> Long.toString(table.oid())).collect(joining(",", "{", "}"));
    }

    /** What a query names to get this table's rows, and not those of its inheritance children. */
    public String inQuery() {
        return (isPartitioned() ? "" : "ONLY ") + SqlNames.quote(id());
    }

    public long oid() {
        return root.oid();
    }

    public TableId id() {
        return root.name();
    }

    public boolean isPartitioned() {
        return root.kind() == 'p';
    }

    /**
     * What our own publication names for this table. A new partition inherits a primary key but no other replica identity, so
     * without one, publishing the parent would break the application's writes to the next partition.
     */
    public List<PgRelation> safeToPublish() {
        return isPartitioned() && root.primaryKey().isEmpty() ? leaves : List.of(root);
    }

    public List<PgColumn> capturedColumns() {
        return columns.stream().filter(PgColumn::captured).toList();
    }

    /** None if it does not fit the table, which the preflight reports. */
    public Optional<RowFilter> filter(Rules rules) {
        try {
            return rules.filter(schema);
        } catch (UnfitFilterException unfit) {
            return Optional.empty();
        }
    }

    public List<PgColumn> inputsOf(PgColumn generated) {
        Set<Integer> inputs = requireNonNull(generated.generation()).inputs();
        return columns.stream()
                .filter(column -> inputs.contains(column.number()))
                .toList();
    }

    /** Whether we can safely run a generated column's expression over the text of its inputs. */
    public boolean canCompute(PgColumn generated) {
        PgColumn.Generation generation = requireNonNull(generated.generation());
        List<PgColumn> inputs = inputsOf(generated);
        return generation.trusted()
                && inputs.size() == generation.inputs().size() // not so if it uses a system column
                && generated.type().runsNoUserCode()
                && inputs.stream().allMatch(input -> input.type().runsNoUserCode());
    }
}
