package dev.tailrace.postgres.internal;

import dev.tailrace.internal.source.SourceKind;
import dev.tailrace.internal.source.TextOption;
import dev.tailrace.postgres.PostgresSource;
import java.util.List;

/** {@link PostgresSource} for integrations that are configured by text. */
public final class PostgresKind implements SourceKind.Provider {
    @Override
    public SourceKind<PostgresSource.Builder> kind() {
        return new SourceKind<>(
                "postgres",
                List.of("jdbc:postgresql:"),
                PostgresSource::builder,
                PostgresSource.Builder::build,
                List.of(
                        TextOption.text(
                                "slot",
                                "A pgoutput slot that an administrator made. It needs a publication too.",
                                PostgresSource.Builder::slot),
                        TextOption.text(
                                "publication",
                                "A publication that an administrator made.",
                                PostgresSource.Builder::publication),
                        TextOption.flag(
                                "ephemeral",
                                "Follow changes from now on, with a temporary slot and no snapshot or checkpoint.",
                                (builder, on) -> {
                                    if (on) {
                                        builder.ephemeral();
                                    }
                                }),
                        TextOption.text(
                                "messages",
                                "The prefixes of the logical messages to capture, with commas between them.",
                                (builder, prefixes) -> builder.messages(prefixes.split(",", -1))),
                        TextOption.flag(
                                "transaction-streaming",
                                "Have the server send a large transaction before its commit, to wait in the spool.",
                                PostgresSource.Builder::transactionStreaming)));
    }
}
