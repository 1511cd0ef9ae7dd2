package dev.tailrace.internal.source;

import dev.tailrace.PreflightException;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.filter.Rules;
import dev.tailrace.internal.selection.TableSelection;
import java.util.List;
import java.util.Map;

/** For a source whose log has the DDL, and so tells what a column is called now. */
public final class RenamedColumns {
    private RenamedColumns() {}

    /** Throws if a column that was excluded or masked under its old name is captured as it is under its new one. */
    public static void requireStillHidden(
            TableSelection selection, TableId table, TableSchema now, Map<String, String> newNames) {
        Rules rules = selection.rules();
        newNames.forEach((old, name) -> {
            if (selection.excludes(table, old) && now.indexOf(name) >= 0) {
                throw new PreflightException(List.of(Advice.mayBeUnveiled(table, old, name)));
            } else if (rules.masks(table, old) && now.indexOf(name) >= 0 && !rules.masks(table, name)) {
                throw new PreflightException(List.of(Advice.mayBeUnmasked(table, old, name)));
            }
        });
    }
}
