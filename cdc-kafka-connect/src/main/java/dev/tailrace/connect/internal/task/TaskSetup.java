package dev.tailrace.connect.internal.task;

import dev.tailrace.connect.internal.config.Pipelines;
import dev.tailrace.connect.internal.config.Settings;
import dev.tailrace.connect.internal.record.Heartbeats;
import dev.tailrace.connect.internal.record.LargestRecords;
import dev.tailrace.connect.internal.record.RecordFormat;
import dev.tailrace.connect.internal.record.SizeLimit;

/** What all parts of one task share. */
record TaskSetup(
        Settings settings,
        Pipelines pipelines,
        RecordFormat format,
        SizeLimit sizeLimit,
        LargestRecords largest,
        Heartbeats heartbeats,
        Offsets offsets) {}
