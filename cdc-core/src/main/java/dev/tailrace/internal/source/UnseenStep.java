package dev.tailrace.internal.source;

/** What happened to a table that needs a guess, and that its old and new shapes alone do not show. */
public sealed interface UnseenStep {
    /** A clause for a message that has named the table. */
    String words();

    record TableReplaced(String words) implements UnseenStep {}

    record NameReused(String column) implements UnseenStep {
        @Override
        public String words() {
            return "column " + column + " is dropped or renamed, and another has its name";
        }
    }

    /** For a pipeline that started at a given position, and so knows a later shape than the log's. */
    record AddedLater(String column) implements UnseenStep {
        @Override
        public String words() {
            return "column " + column
                    + " was added after the place where the pipeline started, so the first rows lack it";
        }
    }
}
