package dev.tailrace.sqlserver.internal;

import dev.tailrace.internal.source.SourceKind;
import dev.tailrace.internal.source.TextOption;
import dev.tailrace.sqlserver.SqlServerSource;
import java.util.List;

/** {@link SqlServerSource} for integrations that are configured by text. */
public final class SqlServerKind implements SourceKind.Provider {
    @Override
    public SourceKind<SqlServerSource.Builder> kind() {
        return new SourceKind<>(
                "sqlserver",
                List.of("jdbc:sqlserver:"),
                SqlServerSource::builder,
                SqlServerSource.Builder::build,
                List.of(
                        TextOption.duration(
                                "capture-timeout",
                                "How long the capture job may be silent before it counts as stopped.",
                                SqlServerSource.Builder::captureTimeout),
                        TextOption.duration(
                                "snapshot-lock",
                                "How long a snapshot may wait to lock a busy table that has no key.",
                                SqlServerSource.Builder::snapshotLock),
                        TextOption.flag(
                                "accept-foreign-code-pages",
                                "Capture text columns whose code page is not the database's.",
                                SqlServerSource.Builder::acceptForeignCodePages)));
    }
}
