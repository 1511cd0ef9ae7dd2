package dev.tailrace.cli.database;

import dev.tailrace.Source;
import dev.tailrace.SourceBuilder;
import dev.tailrace.TailraceException;
import dev.tailrace.mysql.MySqlSource;
import dev.tailrace.postgres.PostgresSource;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;

/** Chooses the source by its URL. */
public final class Sources {
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(2);

    private Sources() {}

    /** {@code tuning} sets what only some commands have options for. */
    public static Source of(SourceArguments arguments, Consumer<SourceBuilder<?>> tuning) {
        DatabaseUrl url = new DatabaseUrl(arguments.url());
        try {
            return switch (url.engine()) {
                case "postgresql" -> postgres(url, arguments, tuning);
                case "mysql", "mariadb" -> mysql(url, arguments, tuning);
                default ->
                    throw url.refusal(
                            "--source",
                            "jdbc:postgresql://host:5432/database?user=name, or a jdbc:mysql: or jdbc:mariadb: URL");
            };
        } catch (IllegalArgumentException malformed) {
            throw new TailraceException(String.valueOf(malformed.getMessage()), malformed);
        }
    }

    /** The URL of a replica of this source, with its password. */
    public static String replicaUrl(String replica, String source) {
        DatabaseUrl url = new DatabaseUrl(replica);
        boolean ofPostgres = new DatabaseUrl(source).engine().equals("postgresql");
        if (ofPostgres && !url.engine().equals("postgresql")) {
            throw url.refusal("--snapshot-replica", "a jdbc:postgresql: URL, as for --source");
        } else if (!ofPostgres && !Set.of("mysql", "mariadb").contains(url.engine())) {
            throw new TailraceException("--snapshot-replica is not a JDBC URL for MySQL or MariaDB."
                    + "\nFix: use a jdbc:mysql: or jdbc:mariadb: URL, as for --source");
        }
        return url.withPasswordFrom(
                "CDC_REPLICA_PASSWORD", "CDC_SOURCE_PASSWORD", ofPostgres ? "PGPASSWORD" : "MYSQL_PWD");
    }

    private static Source postgres(DatabaseUrl url, SourceArguments arguments, Consumer<SourceBuilder<?>> tuning) {
        if (arguments.serverId().isPresent() || arguments.acceptCascadeDrift() || arguments.snapshotLock()) {
            throw misplaced("--server-id, --accept-cascade-drift and --snapshot-lock", "MySQL and MariaDB");
        }
        var builder = PostgresSource.builder(url.withPasswordFrom("CDC_SOURCE_PASSWORD", "PGPASSWORD"));
        arguments.slot().ifPresent(builder::slot);
        arguments.publication().ifPresent(builder::publication);
        if (arguments.noTransactionStreaming()) {
            builder.transactionStreaming(false);
        }
        select(builder, arguments);
        tuning.accept(builder);
        return builder.build();
    }

    private static Source mysql(DatabaseUrl url, SourceArguments arguments, Consumer<SourceBuilder<?>> tuning) {
        if (arguments.slot().isPresent() || arguments.publication().isPresent()) {
            throw misplaced("--slot and --publication", "PostgreSQL");
        } else if (arguments.noTransactionStreaming()) {
            throw new TailraceException(
                    "--no-transaction-streaming is for PostgreSQL.\nFix: leave it out, or check --source.");
        }
        var builder = MySqlSource.builder(url.withPasswordFrom("CDC_SOURCE_PASSWORD", "MYSQL_PWD"))
                .acceptCascadeDrift(arguments.acceptCascadeDrift());
        arguments.serverId().ifPresent(builder::serverId);
        if (arguments.snapshotLock()) {
            builder.snapshotLock(LOCK_TIMEOUT);
        }
        select(builder, arguments);
        tuning.accept(builder);
        return builder.build();
    }

    private static TailraceException misplaced(String options, String engine) {
        return new TailraceException(options + " are for " + engine + ".\nFix: leave them out, or check --source.");
    }

    private static void select(SourceBuilder<?> builder, SourceArguments arguments) {
        arguments.tables().forEach(builder::tables);
        arguments.excludedTables().forEach(builder::excludeTables);
        arguments.excludedColumns().forEach(builder::excludeColumns);
        arguments.filters().applyTo(builder);
    }
}
