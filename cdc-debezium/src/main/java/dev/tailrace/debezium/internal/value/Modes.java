package dev.tailrace.debezium.internal.value;

import dev.tailrace.debezium.DebeziumFormat.BinaryMode;
import dev.tailrace.debezium.DebeziumFormat.DecimalMode;
import dev.tailrace.debezium.DebeziumFormat.TimeMode;

/** The options that choose among a type's encodings. */
public record Modes(
        DecimalMode decimals,
        TimeMode times,
        BinaryMode binaries,
        boolean intervalsAsText,
        boolean preciseUnsigned,
        Placeholder placeholder) {}
