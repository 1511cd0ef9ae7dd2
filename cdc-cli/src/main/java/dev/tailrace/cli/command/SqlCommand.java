package dev.tailrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tailrace.TailraceException;
import dev.tailrace.cli.console.Console;
import dev.tailrace.merge.Dialect;
import dev.tailrace.merge.MergeSql;
import dev.tailrace.merge.TableMode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sql",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Print the DDL and the MERGE that keep tables from the lines of stream. Changes nothing.")
final class SqlCommand implements Callable<Integer> {
    private static final Map<String, Dialect> OTHER_NAMES =
            Map.of("postgres", Dialect.POSTGRESQL, "mssql", Dialect.SQLSERVER);

    static final class DialectNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.of(Dialect.values()).map(Dialect::name).iterator();
        }
    }

    enum Deletes {
        SOFT,
        HARD
    }

    @Mixin
    final PipelineOptions options = new PipelineOptions();

    @Option(
            names = "--dialect",
            required = true,
            order = 2,
            paramLabel = "DIALECT",
            completionCandidates = DialectNames.class,
            description = "duckdb, postgresql, mysql, mariadb, sqlite, h2, sqlserver, oracle, snowflake, bigquery,"
                    + " redshift, databricks, spark or trino.")
    @SuppressWarnings("NullAway.Init") // picocli sets it
    String dialect;

    @Option(
            names = "--as-text",
            order = 10,
            paramLabel = "TABLE.COLUMN",
            description = "Store a column as text, for values that the target's own type cannot hold. Repeatable.")
    List<String> asText = new ArrayList<>();

    @Option(names = "--deletes", order = 11, paramLabel = "HOW", description = "soft (the default) or hard.")
    Deletes deletes = Deletes.SOFT;

    @Option(names = "--synced-at", order = 12, description = "Record in _cdc_synced_at when each row was written.")
    boolean syncedAt;

    @Option(
            names = "--catalog",
            order = 13,
            paramLabel = "NAME",
            description = "Name this catalog, database or project in every statement; on Oracle, this schema.")
    @Nullable
    String catalog;

    @Option(
            names = "--target-schema",
            order = 14,
            paramLabel = "SCHEMA",
            description = "Put the tables in this schema.")
    @Nullable
    String targetSchema;

    @Option(
            names = "--map-schema",
            order = 15,
            paramLabel = "FROM=TO",
            description = "Give a schema another name on the target. Repeatable.")
    Map<String, String> schemaNames = new LinkedHashMap<>();

    @Option(
            names = "--map-table",
            order = 16,
            paramLabel = "FROM=TO",
            description = "Give a table another name on the target. Repeatable.")
    Map<String, String> tableNames = new LinkedHashMap<>();

    // Known only to be refused in plain words.
    @Option(names = "--history", hidden = true)
    boolean history;

    @Option(names = "--append", hidden = true)
    boolean append;

    private final Console console;

    SqlCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        MergeSql.Builder sql = MergeSql.builder(dialect());
        given("--as-text", () -> asText.forEach(sql::storeAsText));
        given(history ? "--history" : "--append", () -> sql.mode(mode()));
        given("--target-schema", () -> Optional.ofNullable(targetSchema).ifPresent(sql::targetSchema));
        given("--map-schema", () -> schemaNames.forEach(sql::mapSchema));
        given("--map-table", () -> tableNames.forEach(sql::mapTable));
        if (syncedAt) {
            sql.syncedAt();
        }
        List<MergeSql> scripts =
                new ArrayList<>(sql.build(options.pipeline().admin().tables()));
        String named = catalog;
        if (named != null) {
            given("--catalog", () -> scripts.replaceAll(script -> script.inCatalog(named)));
        }
        print(scripts.stream().map(MergeSql::script).collect(joining("\n")));
        return CdcCommand.SUCCESS;
    }

    private TableMode mode() {
        if (history || append) {
            return history ? TableMode.HISTORY : TableMode.APPEND;
        }
        return deletes == Deletes.HARD ? TableMode.HARD_DELETE : TableMode.SOFT_DELETE;
    }

    private Dialect dialect() {
        String wanted = dialect.toLowerCase(Locale.ROOT).replaceAll("[\\s_-]", "");
        Map<String, Dialect> known = new LinkedHashMap<>();
        Stream.of(Dialect.values()).forEach(each -> known.put(each.name().toLowerCase(Locale.ROOT), each));
        Dialect found = known.getOrDefault(wanted, OTHER_NAMES.get(wanted));
        if (found == null) {
            throw options.badUsage("Invalid value for option '--dialect': '" + dialect + "' is not one of "
                    + String.join(", ", known.keySet()) + ".");
        }
        return found;
    }

    private void given(String option, Runnable use) {
        try {
            use.run();
        } catch (IllegalArgumentException e) {
            throw options.badUsage("Invalid option '" + option + "': " + e.getMessage());
        }
    }

    /** The console's own printing would mask a name that happens to be spelled like the password. */
    private void print(String text) {
        try {
            console.data().write(text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new TailraceException("Cannot write to stdout: " + e.getMessage(), e);
        }
    }
}
