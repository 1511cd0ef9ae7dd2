package dev.tailrace.parquet;

/** What {@link Landing#compact} did. Tailrace implements this; users do not. */
public interface Compaction {
    /** How many files were merged away. 0 if there was nothing to do. */
    long filesRemoved();

    /** How many files took their place. */
    long filesAdded();

    /** How many logged changes had been landed more than once. */
    long repeatsRemoved();
}
