package dev.tailrace.spring.internal.config;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.util.ReflectionUtils;

/**
 * The options that only some kinds of database have. With a map, an IDE could not complete them, and a variable would
 * stand beside a file's value instead of overriding it.
 *
 * @param slot PostgreSQL: a pgoutput slot that an administrator made. It needs a publication too.
 * @param publication PostgreSQL: a publication that an administrator made.
 * @param ephemeral PostgreSQL: whether to follow changes from now on, with no snapshot or checkpoint.
 * @param messages PostgreSQL: prefixes of the logical messages to capture.
 * @param transactionStreaming PostgreSQL: whether the server sends a large transaction before its commit.
 * @param serverId MySQL: id under which the log is read. No other reader may have it.
 * @param acceptCascadeDrift MySQL: whether to capture tables whose foreign keys cascade, which the log misses.
 * @param snapshotLock MySQL and SQL Server: how long a snapshot may wait to lock a busy table that has no key.
 * @param captureTimeout SQL Server: how long the capture job may be silent before it counts as stopped.
 * @param acceptForeignCodePages SQL Server: whether to capture text whose code page is not the database's.
 * @param tableFilter Oracle: how the mining query names the captured tables.
 * @param prePass Oracle, experimental: whether to find first which transactions touch the captured tables.
 * @param longTransaction Oracle: how long a transaction may be open before it raises an alert.
 * @param pollInterval Oracle: longest pause between two looks at the redo.
 * @param serverZone Oracle: time zone of the server's operating system, such as Europe/Paris.
 */
public record OwnOptions(
        @Nullable String slot,
        @Nullable String publication,
        @Nullable Boolean ephemeral,
        @Nullable List<String> messages,
        @Nullable Boolean transactionStreaming,
        @Nullable Long serverId,
        @Nullable Boolean acceptCascadeDrift,
        @Nullable Duration snapshotLock,
        @Nullable Duration captureTimeout,
        @Nullable Boolean acceptForeignCodePages,
        @Nullable TableFilter tableFilter,
        @Nullable Boolean prePass,
        @Nullable Duration longTransaction,
        @Nullable Duration pollInterval,
        @Nullable String serverZone) {

    /** As Oracle's source has it, whose module may be absent. */
    public enum TableFilter {
        LIST,
        PATTERN
    }

    /** Those that are set, as a source module reads them. */
    Map<String, String> asText() {
        Map<String, String> options = new LinkedHashMap<>();
        for (RecordComponent component : OwnOptions.class.getRecordComponents()) {
            Object value = ReflectionUtils.invokeMethod(component.getAccessor(), this);
            if (value != null && !value.equals(List.of())) {
                options.put(
                        DataObjectPropertyName.toDashedForm(component.getName()),
                        value instanceof List<?> items
                                ? items.stream().map(String::valueOf).collect(joining(","))
                                : value.toString());
            }
        }
        return options;
    }
}
