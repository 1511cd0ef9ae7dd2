package dev.tailrace;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a comparison of the target with the source found. Tailrace implements this; users do not. Only {@link
 * Difference#key} gives row values, and no {@code toString} does.
 */
public interface Verification {
    /** How a row stands on the target. */
    enum Kind {
        /** The source has it, and the target does not. */
        MISSING,
        /** The target has it, and the source does not. */
        EXTRA,
        /** Both have its key, with other values. */
        DIFFERENT,
        /** It was not seen equal, but a change that is still on its way could be the reason. */
        UNSETTLED
    }

    /** In name order. */
    List<Table> tables();

    /** Whether every table is equal. */
    default boolean isEqual() {
        return tables().stream().allMatch(Table::isEqual);
    }

    /** What was found in one table. */
    interface Table {
        /** Its name on the source. */
        TableId table();

        /** Whether all of it was compared, and no row is unsettled, or differs and was not repaired. */
        boolean isEqual();

        /** How many rows the source had while it was read. */
        long rows();

        /** How many rows were found so, with those that were then repaired. */
        long count(Kind kind);

        /** How many rows were mended; 0 unless this comes from {@link PipelineAdmin#repair}. */
        long repaired();

        /**
         * Rows that never held still. Each of their columns was seen equal, or was written anew by the pipeline during
         * the comparison, so they count as equal.
         */
        long changing();

        /** At most 100 of each kind. */
        List<Difference> differences();

        /** Why the table was not compared, or why rows are unsettled or were not repaired. */
        Optional<Finding> problem();
    }

    /** One row that was not equal. */
    interface Difference {
        /** How the row stood on the target, before any repair. */
        Kind kind();

        /**
         * The key's columns in order, with their values as text, cut at 200 characters. A null is {@code NULL}. For a
         * table with no key, these are its first eight columns.
         */
        Map<String, String> key();

        /** The columns whose values differ; empty unless both sides have the row. */
        List<String> columns();

        /** Whether {@link PipelineAdmin#repair} has mended it. */
        boolean isRepaired();
    }
}
