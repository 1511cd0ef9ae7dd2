package dev.tailrace.benchmarks;

import java.sql.SQLException;

/**
 * The workload: a table of 12 columns, changed in rounds of ten transactions of 1,000 rows each. Six insert, three
 * update and one deletes.
 */
final class Orders {
    static final int TRANSACTION = 1_000;
    static final int ROUND = 10 * TRANSACTION;

    private Orders() {}

    /** One database's SQL for a range of ids, both ends included. */
    interface Writer {
        void insert(long first, long last) throws SQLException;

        void update(long first, long last) throws SQLException;

        void delete(long first, long last) throws SQLException;
    }

    static void write(int changes, Writer writer) throws SQLException {
        for (long round = 0; round < changes / ROUND; round++) {
            long start = round * 6 * TRANSACTION + 1;
            for (long first = start; first < start + 6 * TRANSACTION; first += TRANSACTION) {
                writer.insert(first, first + TRANSACTION - 1);
            }
            for (long first = start; first < start + 3 * TRANSACTION; first += TRANSACTION) {
                writer.update(first, first + TRANSACTION - 1);
            }
            writer.delete(start + 5 * TRANSACTION, start + 6 * TRANSACTION - 1);
        }
    }
}
