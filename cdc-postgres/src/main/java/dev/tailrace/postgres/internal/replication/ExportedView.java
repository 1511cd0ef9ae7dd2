package dev.tailrace.postgres.internal.replication;

import java.sql.Connection;

/** An open transaction that sees exactly the commits below an LSN. */
public record ExportedView(Connection connection, long lsn) {}
