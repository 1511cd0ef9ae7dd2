package dev.tailrace.cli.database;

import dev.tailrace.Source;
import dev.tailrace.SourceBuilder;
import dev.tailrace.TailraceException;
import dev.tailrace.mysql.MySqlSource;
import dev.tailrace.postgres.PostgresSource;
import java.time.Duration;

/** Chooses the source by its URL. */
public final class Sources {
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(2);

    private Sources() {}

    public static Source of(SourceArguments arguments) {
        DatabaseUrl url = new DatabaseUrl(arguments.url());
        try {
            return switch (url.engine()) {
                case "postgresql" -> postgres(url, arguments);
                case "mysql", "mariadb" -> mysql(url, arguments);
                default ->
                    throw url.refusal(
                            "--source",
                            "jdbc:postgresql://host:5432/database?user=name, or a jdbc:mysql: or jdbc:mariadb: URL");
            };
        } catch (IllegalArgumentException malformed) {
            throw new TailraceException(String.valueOf(malformed.getMessage()), malformed);
        }
    }

    private static Source postgres(DatabaseUrl url, SourceArguments arguments) {
        if (arguments.serverId().isPresent() || arguments.acceptCascadeDrift() || arguments.snapshotLock()) {
            throw misplaced("--server-id, --accept-cascade-drift and --snapshot-lock", "MySQL and MariaDB");
        }
        var builder = PostgresSource.builder(url.withPasswordFrom("CDC_SOURCE_PASSWORD", "PGPASSWORD"));
        arguments.slot().ifPresent(builder::slot);
        arguments.publication().ifPresent(builder::publication);
        select(builder, arguments);
        return builder.build();
    }

    private static Source mysql(DatabaseUrl url, SourceArguments arguments) {
        if (arguments.slot().isPresent() || arguments.publication().isPresent()) {
            throw misplaced("--slot and --publication", "PostgreSQL");
        }
        var builder = MySqlSource.builder(url.withPasswordFrom("CDC_SOURCE_PASSWORD", "MYSQL_PWD"))
                .acceptCascadeDrift(arguments.acceptCascadeDrift());
        arguments.serverId().ifPresent(builder::serverId);
        if (arguments.snapshotLock()) {
            builder.snapshotLock(LOCK_TIMEOUT);
        }
        select(builder, arguments);
        return builder.build();
    }

    private static TailraceException misplaced(String options, String engine) {
        return new TailraceException(options + " are for " + engine + ".\nFix: leave them out, or check --source.");
    }

    private static void select(SourceBuilder<?> builder, SourceArguments arguments) {
        arguments.tables().forEach(builder::tables);
        arguments.excludedTables().forEach(builder::excludeTables);
        arguments.excludedColumns().forEach(builder::excludeColumns);
    }
}
