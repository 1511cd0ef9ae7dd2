package dev.tailrace.spring.internal.config;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The keys of a pipeline's source.
 *
 * @param url JDBC URL of the database. By default the application's own, with its user and password.
 * @param username User to connect as, if not the URL's.
 * @param password Password of that user.
 * @param tables Tables to capture, by name or pattern.
 * @param excludeTables Tables to leave out.
 * @param excludeColumns Columns to leave out, as table.column.
 * @param filters Conditions that rows must meet.
 * @param masks Columns whose values are replaced.
 * @param pushDown Whether the server keeps filtered rows and excluded columns out of what it sends.
 * @param networkTimeout How long the server may be silent.
 * @param snapshotReplica JDBC URL of a replica to read snapshots from.
 * @param maxRowSize Size of the largest row. A larger one stops the pipeline.
 * @param options Options that only this kind of database has, such as slot or ephemeral.
 * @param bean Name of a Source bean, in place of all other keys.
 */
public record SourceProperties(
        @Nullable String url,
        @Nullable String username,
        @Nullable String password,
        @DefaultValue List<String> tables,
        @DefaultValue List<String> excludeTables,
        @DefaultValue List<String> excludeColumns,
        @DefaultValue List<Filter> filters,
        @DefaultValue List<Mask> masks,
        @Nullable Hash hash,
        @DefaultValue("false") boolean pushDown,
        @Nullable Duration networkTimeout,
        @Nullable String snapshotReplica,
        @Nullable DataSize maxRowSize,
        @Nullable OwnOptions options,
        @Nullable String bean) {

    /**
     * A row filter.
     *
     * @param table Name or pattern of the table.
     * @param where Condition, such as region = 'eu'.
     */
    public record Filter(@Nullable String table, @Nullable String where) {}

    /**
     * A masked column.
     *
     * @param column Column, as table.column.
     * @param replacement Text that every value becomes.
     */
    public record Mask(@Nullable String column, @Nullable String replacement) {}

    /**
     * Hashed columns.
     *
     * @param secret Key of the hash, of at least 16 characters.
     * @param columns Columns, as table.column.
     */
    public record Hash(
            @Nullable String secret, @DefaultValue List<String> columns) {
        @Override
        public String toString() {
            return "Hash" + columns;
        }
    }

    boolean hasOnlyABean() {
        return equals(new SourceProperties(
                null, null, null, List.of(), List.of(), List.of(), List.of(), List.of(), null, false, null, null, null,
                null, bean));
    }

    @Override
    public String toString() {
        return "SourceProperties" + tables;
    }
}
