package dev.tailrace.mysql.internal;

import dev.tailrace.internal.source.SourceKind;
import dev.tailrace.internal.source.TextOption;
import dev.tailrace.mysql.MySqlSource;
import java.util.List;

/** {@link MySqlSource} for integrations that are configured by text. */
public final class MySqlKind implements SourceKind.Provider {
    @Override
    public SourceKind<MySqlSource.Builder> kind() {
        return new SourceKind<>(
                "mysql",
                List.of("jdbc:mysql:", "jdbc:mariadb:"),
                MySqlSource::builder,
                MySqlSource.Builder::build,
                List.of(
                        TextOption.number(
                                "server-id",
                                "The id under which the log is read. No other reader may have it.",
                                MySqlSource.Builder::serverId),
                        TextOption.flag(
                                "accept-cascade-drift",
                                "Capture tables whose foreign keys cascade, although the log misses those changes.",
                                MySqlSource.Builder::acceptCascadeDrift),
                        TextOption.duration(
                                "snapshot-lock",
                                "How long a snapshot may wait to lock a busy table that has no key.",
                                MySqlSource.Builder::snapshotLock)));
    }
}
