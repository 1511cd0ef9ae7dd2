package dev.tailrace.postgres.internal.types;

import dev.tailrace.ColumnType;
import java.util.List;

/**
 * A column type with its parser.
 *
 * @param baseName SQL for the type with any domains taken off
 * @param builtIn whether the declaration names this very type, rather than text in its place
 * @param runsNoUserCode whether text can be cast to {@code baseName} without running a domain's checks
 * @param delimiter what separates this type's values in an array
 * @param parts a mark for each enum label and composite shape inside it; one that goes changes how stored values print
 */
public record PgType(
        ColumnType type,
        ValueParser parser,
        String baseName,
        boolean builtIn,
        boolean runsNoUserCode,
        char delimiter,
        List<String> parts) {}
