package dev.tailrace.merge.internal.stage;

import dev.tailrace.merge.internal.sql.TargetTable;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A temporary table with a target table's {@link TargetTable#stageColumns}, filled in bulk. */
public interface Stage {
    /**
     * Fills the empty stage.
     *
     * @return what to select from, with the target's types
     * @throws UnfitValueException if the target cannot hold a value exactly
     */
    String load(List<@Nullable Object[]> rows) throws SQLException;

    void clear() throws SQLException;
}
