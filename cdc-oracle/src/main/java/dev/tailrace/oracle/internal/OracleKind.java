package dev.tailrace.oracle.internal;

import dev.tailrace.internal.source.SourceKind;
import dev.tailrace.internal.source.TextOption;
import dev.tailrace.oracle.OracleSource;
import dev.tailrace.oracle.OracleSource.TableFilter;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;

/** {@link OracleSource} for integrations that are configured by text. */
public final class OracleKind implements SourceKind.Provider {
    @Override
    public SourceKind<OracleSource.Builder> kind() {
        return new SourceKind<>(
                "oracle",
                List.of("jdbc:oracle:"),
                OracleSource::builder,
                OracleSource.Builder::build,
                List.of(
                        TextOption.parsed(
                                "table-filter",
                                TableFilter.class,
                                "How the mining query names the captured tables.",
                                "list or pattern",
                                text -> TableFilter.valueOf(text.toUpperCase(Locale.ROOT)),
                                OracleSource.Builder::tableFilter),
                        TextOption.flag(
                                "pre-pass",
                                "Experimental: find first which transactions touch the captured tables.",
                                OracleSource.Builder::prePass),
                        TextOption.duration(
                                "long-transaction",
                                "How long a transaction may be open before it raises an alert.",
                                OracleSource.Builder::longTransaction),
                        TextOption.duration(
                                "poll-interval",
                                "The longest pause between two looks at the redo.",
                                OracleSource.Builder::pollInterval),
                        TextOption.parsed(
                                "server-zone",
                                ZoneId.class,
                                "The time zone of the server's operating system.",
                                "a zone such as Europe/Paris",
                                ZoneId::of,
                                OracleSource.Builder::serverZone)));
    }
}
