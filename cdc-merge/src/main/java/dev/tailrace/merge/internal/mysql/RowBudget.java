package dev.tailrace.merge.internal.mysql;

import dev.tailrace.merge.internal.sql.TargetColumn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Makes room for our own columns in a row that is near MySQL's limits, by moving its widest strings out of it. */
final class RowBudget {
    // The server's limit and that of InnoDB's default page, less what our own columns take.
    private static final int ROW_BYTES = 65_535 - 1500;
    private static final int PAGE_BYTES = 8126 - 900;
    private static final int POINTER_BYTES = 41;
    private static final Set<String> STRINGS = Set.of("char", "varchar", "binary", "varbinary");
    private static final Pattern ONE_BYTE = Pattern.compile("CHARACTER SET (ascii|latin\\d|cp125\\d|binary) ");

    private RowBudget() {}

    static List<TargetColumn> fit(List<TargetColumn> columns, List<String> key) {
        List<TargetColumn> fitted = new ArrayList<>(columns);
        shrink(fitted, key, RowBudget::rowBytes, ROW_BYTES);
        shrink(fitted, key, RowBudget::pageBytes, PAGE_BYTES);
        return List.copyOf(fitted);
    }

    private static void shrink(
            List<TargetColumn> columns, List<String> key, Function<TargetColumn, Integer> cost, int budget) {
        // A stage has each key column twice.
        while (columns.stream()
                        .mapToInt(column -> cost.apply(column) * (key.contains(column.name()) ? 2 : 1))
                        .sum()
                > budget) {
            Optional<TargetColumn> widest = columns.stream()
                    .filter(column -> STRINGS.contains(MySqlTypes.base(column)) && cost.apply(column) > POINTER_BYTES)
                    .max(Comparator.comparing(cost));
            if (widest.isEmpty()) {
                return;
            }
            TargetColumn column = widest.get();
            String large = MySqlTypes.base(column).endsWith("char") ? "mediumtext" : "mediumblob";
            String type = large + column.sqlType().substring(column.sqlType().indexOf(')') + 1);
            columns.set(
                    columns.indexOf(column), new TargetColumn(column.name(), column.source(), type, column.storage()));
        }
    }

    private static int rowBytes(TargetColumn column) {
        String base = MySqlTypes.base(column);
        if (!STRINGS.contains(base)) {
            return base.equals("decimal") ? MySqlTypes.length(column) / 2 + 2 : 12;
        }
        boolean narrow =
                base.endsWith("binary") || ONE_BYTE.matcher(column.sqlType()).find();
        return MySqlTypes.length(column) * (narrow ? 1 : 4) + 2;
    }

    /** InnoDB can move a value off the page only if its column may pass 255 bytes. */
    private static int pageBytes(TargetColumn column) {
        String base = MySqlTypes.base(column);
        boolean movable =
                base.endsWith("text") || base.endsWith("blob") || (base.startsWith("var") && rowBytes(column) > 257);
        return movable ? POINTER_BYTES : rowBytes(column);
    }
}
