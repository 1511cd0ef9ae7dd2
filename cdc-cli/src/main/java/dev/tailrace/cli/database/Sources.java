package dev.tailrace.cli.database;

import dev.tailrace.Source;
import dev.tailrace.SourceBuilder;
import dev.tailrace.TailraceException;
import dev.tailrace.postgres.PostgresSource;

/** Chooses the source by its URL. */
public final class Sources {
    private Sources() {}

    public static Source of(SourceArguments arguments) {
        DatabaseUrl url = new DatabaseUrl(arguments.url());
        try {
            return switch (url.engine()) {
                case "postgresql" -> postgres(url, arguments);
                default -> throw url.refusal("--source", "jdbc:postgresql://host:5432/database?user=name");
            };
        } catch (IllegalArgumentException malformed) {
            throw new TailraceException(String.valueOf(malformed.getMessage()), malformed);
        }
    }

    private static Source postgres(DatabaseUrl url, SourceArguments arguments) {
        var builder = PostgresSource.builder(url.withPasswordFrom("CDC_SOURCE_PASSWORD", "PGPASSWORD"));
        arguments.slot().ifPresent(builder::slot);
        arguments.publication().ifPresent(builder::publication);
        select(builder, arguments);
        return builder.build();
    }

    private static void select(SourceBuilder<?> builder, SourceArguments arguments) {
        arguments.tables().forEach(builder::tables);
        arguments.excludedTables().forEach(builder::excludeTables);
        arguments.excludedColumns().forEach(builder::excludeColumns);
    }
}
