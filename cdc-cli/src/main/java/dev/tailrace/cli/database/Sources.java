package dev.tailrace.cli.database;

import dev.tailrace.Credentials;
import dev.tailrace.Source;
import dev.tailrace.SourceBuilder;
import dev.tailrace.TailraceException;
import dev.tailrace.jdbc.JdbcSource;
import dev.tailrace.mysql.MySqlSource;
import dev.tailrace.oracle.OracleSource;
import dev.tailrace.postgres.PostgresSource;
import dev.tailrace.sqlserver.SqlServerSource;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Chooses the source by its URL. */
public final class Sources {
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(2);
    private static final String PASSWORD = "CDC_SOURCE_PASSWORD";
    private static final Pattern URL_USER = Pattern.compile("(?i)[;?&]user=([^;&]*)");
    private static final Pattern URL_PASSWORD = Pattern.compile("(?i)[;?&]password=");

    private Sources() {}

    /** {@code tuning} sets what only some commands have options for. */
    public static Source of(SourceArguments arguments, Consumer<SourceBuilder<?>> tuning) {
        DatabaseUrl typed = new DatabaseUrl(arguments.url());
        if (arguments.noLog().isPresent()) {
            return withoutLog(typed, arguments, arguments.noLog().get(), tuning);
        }
        SourceKind kind = kindOf(typed);
        EngineArguments own = arguments.engine();
        own.requireFit(kind);
        String url = typed.withPasswordFrom(PASSWORD, kind.passwordVariable);
        Consumer<SourceBuilder<?>> common = builder -> {
            select(builder, arguments);
            tuning.accept(builder);
        };
        try {
            return switch (kind) {
                case POSTGRESQL -> postgres(url, own, common);
                case MYSQL -> mysql(url, own, common);
                case SQL_SERVER -> sqlServer(url, own, common);
                case ORACLE -> oracle(url, own, common);
            };
        } catch (IllegalArgumentException malformed) {
            throw new TailraceException(String.valueOf(malformed.getMessage()), malformed);
        }
    }

    private static Source withoutLog(
            DatabaseUrl typed, SourceArguments arguments, NoLogArguments noLog, Consumer<SourceBuilder<?>> tuning) {
        arguments.engine().requireNone();
        if (typed.engine().isEmpty() || typed.engine().equals("postgres")) {
            throw typed.refusal(
                    "--source", "a URL such as jdbc:postgresql://host:5432/database?user=name or jdbc:sqlite:shop.db");
        }
        Optional<SourceKind> kind = SourceKind.of(typed);
        try {
            var builder = JdbcSource.builder(
                    kind.map(known -> typed.withPasswordFrom(PASSWORD, known.passwordVariable))
                            .orElse(typed.text()),
                    noLog.capture());
            String password = System.getenv().getOrDefault(PASSWORD, "");
            if (kind.isEmpty()
                    && !password.isEmpty()
                    && !URL_PASSWORD.matcher(typed.text()).find()) {
                Matcher user = URL_USER.matcher(typed.text());
                if (user.find()) {
                    builder.credentials(() -> new Credentials(user.group(1), password));
                }
            }
            noLog.options().accept(builder);
            select(builder, arguments);
            tuning.accept(builder);
            return builder.build();
        } catch (IllegalArgumentException malformed) {
            throw new TailraceException(String.valueOf(malformed.getMessage()), malformed);
        }
    }

    /** The URL of a replica of this source, with its password. */
    public static String replicaUrl(String replica, String source) {
        DatabaseUrl url = new DatabaseUrl(replica);
        SourceKind kind = kindOf(new DatabaseUrl(source));
        if (kind == SourceKind.ORACLE) {
            throw new TailraceException("--snapshot-replica is not for Oracle.\nFix: leave it out.");
        } else if (SourceKind.of(url).equals(Optional.of(kind))) {
            return url.withPasswordFrom("CDC_REPLICA_PASSWORD", PASSWORD, kind.passwordVariable);
        } else if (kind == SourceKind.POSTGRESQL) {
            throw url.refusal("--snapshot-replica", kind.urls() + ", as for --source");
        }
        throw new TailraceException("--snapshot-replica is not a JDBC URL for " + kind.title.replace(" and ", " or ")
                + ".\nFix: use " + kind.urls() + ", as for --source");
    }

    private static SourceKind kindOf(DatabaseUrl url) {
        return SourceKind.of(url)
                .orElseThrow(() -> url.refusal(
                        "--source",
                        "jdbc:postgresql://host:5432/database?user=name, or a jdbc:mysql:, jdbc:mariadb:, jdbc:sqlserver: or jdbc:oracle: URL"
                                + ". Any other database needs --capture poll, diff or reload."));
    }

    private static Source postgres(String url, EngineArguments own, Consumer<SourceBuilder<?>> common) {
        var builder = PostgresSource.builder(url);
        own.slot().ifPresent(builder::slot);
        own.publication().ifPresent(builder::publication);
        own.messages().forEach(builder::messages);
        if (own.noTransactionStreaming()) {
            builder.transactionStreaming(false);
        }
        common.accept(builder);
        return builder.build();
    }

    private static Source mysql(String url, EngineArguments own, Consumer<SourceBuilder<?>> common) {
        var builder = MySqlSource.builder(url).acceptCascadeDrift(own.acceptCascadeDrift());
        own.serverId().ifPresent(builder::serverId);
        if (own.snapshotLock()) {
            builder.snapshotLock(LOCK_TIMEOUT);
        }
        common.accept(builder);
        return builder.build();
    }

    private static Source sqlServer(String url, EngineArguments own, Consumer<SourceBuilder<?>> common) {
        var builder = SqlServerSource.builder(url).acceptForeignCodePages(own.acceptForeignCodePages());
        set("--capture-timeout", own.captureTimeout(), builder::captureTimeout);
        if (own.snapshotLock()) {
            builder.snapshotLock(LOCK_TIMEOUT);
        }
        common.accept(builder);
        return builder.build();
    }

    private static Source oracle(String url, EngineArguments own, Consumer<SourceBuilder<?>> common) {
        var builder = OracleSource.builder(url).prePass(own.prePass());
        set("--long-transaction", own.longTransaction(), builder::longTransaction);
        set("--poll-interval", own.pollInterval(), builder::pollInterval);
        own.tableFilter().ifPresent(builder::tableFilter);
        own.serverZone().ifPresent(builder::serverZone);
        common.accept(builder);
        return builder.build();
    }

    /** The builders know the limits. Their messages begin with the method's name, which means nothing here. */
    private static void set(String option, Optional<Duration> value, Consumer<Duration> setter) {
        try {
            value.ifPresent(setter);
        } catch (IllegalArgumentException e) {
            throw new TailraceException(String.valueOf(e.getMessage()).replaceFirst("^\\w+(?= must )", option), e);
        }
    }

    private static void select(SourceBuilder<?> builder, SourceArguments arguments) {
        arguments.tables().forEach(builder::tables);
        arguments.excludedTables().forEach(builder::excludeTables);
        arguments.excludedColumns().forEach(builder::excludeColumns);
        arguments.filters().applyTo(builder);
    }
}
