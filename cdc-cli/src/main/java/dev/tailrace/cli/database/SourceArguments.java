package dev.tailrace.cli.database;

import java.util.List;
import java.util.Optional;

/** What the command line says about the source. */
public record SourceArguments(
        String url,
        List<String> tables,
        List<String> excludedTables,
        List<String> excludedColumns,
        FilterArguments filters,
        Optional<String> slot,
        Optional<String> publication,
        boolean noTransactionStreaming,
        Optional<Long> serverId,
        boolean acceptCascadeDrift,
        boolean snapshotLock) {
    @Override
    public String toString() {
        return "SourceArguments" + tables; // the URL may hold a password
    }
}
