package dev.tailrace.internal.pipeline;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.SchemaPolicy;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Applies a {@link SchemaPolicy} to a change of shape. */
public final class SchemaRules {
    private static final Map<ColumnType.Kind, Integer> INTEGER_DIGITS =
            Map.of(ColumnType.Kind.SMALLINT, 5, ColumnType.Kind.INTEGER, 10, ColumnType.Kind.BIGINT, 19);
    private static final Pattern LABEL = Pattern.compile("(?:'[^']*+')++");

    private SchemaRules() {}

    /** Throws unless the policy lets the change through. */
    static void check(SchemaPolicy policy, TableSchema was, TableSchema now) {
        List<String> unsafe = unsafeSteps(was, now);
        if (policy == SchemaPolicy.EVOLVE
                || onlyAddsLabels(was, now)
                || (policy == SchemaPolicy.ADDITIVE && unsafe.isEmpty())) {
            return;
        }
        SchemaPolicy needed = unsafe.isEmpty() ? SchemaPolicy.ADDITIVE : SchemaPolicy.EVOLVE;
        throw new TailraceException("The schema of " + now.table() + " changed"
                + (unsafe.isEmpty() ? "" : ": " + String.join("; ", unsafe)) + ". The policy " + word(policy)
                + " stops here.\nWas: " + was + "\nNow: " + now + "\nFix: start again with --schema-changes "
                + word(needed) + " (schemaChanges(" + needed + ") in the API). The table is then read again"
                + (unsafe.isEmpty() ? "." : ", and a target loses the columns that are gone."));
    }

    /** Whether the one difference is labels at the end of an ENUM or SET, which is routine upkeep and changes no row. */
    static boolean onlyAddsLabels(TableSchema was, TableSchema now) {
        if (!was.key().equals(now.key())
                || was.columns().size() != now.columns().size()) {
            return false;
        }
        for (int i = 0; i < was.columns().size(); i++) {
            Column old = was.columns().get(i);
            Column column = now.columns().get(i);
            if (!old.equals(column) && !(old.name().equals(column.name()) && addsLabels(old.type(), column.type()))) {
                return false;
            }
        }
        return true;
    }

    private static boolean addsLabels(ColumnType was, ColumnType now) {
        String old = was.declaration();
        int end = old.lastIndexOf("')") + 1;
        return end > 0
                && now.declaration().startsWith(old.substring(0, end) + ",'")
                && now.declaration().endsWith(old.substring(end));
    }

    private static List<String> unsafeSteps(TableSchema was, TableSchema now) {
        List<String> steps = new ArrayList<>();
        int lastIndex = -1;
        for (Column old : was.columns()) {
            int index = now.indexOf(old.name());
            if (index < 0) {
                steps.add("column " + old.name() + " is dropped, renamed or excluded");
                continue;
            }
            ColumnType type = now.columns().get(index).type();
            if (!holdsAllOf(type, old.type())) {
                steps.add(
                        labels(type).isEmpty() || !type.name().equals(old.type().name())
                                ? "column " + old.name() + " went from " + old.type() + " to " + type
                                : "labels of column " + old.name() + " are removed, renamed or reordered");
            } else if (index < lastIndex) {
                steps.add("column " + old.name() + " is moved or renamed");
            }
            lastIndex = Math.max(lastIndex, index);
        }
        if (!Set.copyOf(was.key()).equals(Set.copyOf(now.key()))) {
            steps.add("the key went from " + was.key() + " to " + now.key());
        }
        return steps;
    }

    /** Whether every value of the old type fits the new one. */
    public static boolean holdsAllOf(ColumnType now, ColumnType was) {
        if (now.kind() == was.kind() && now.declaration().equals(was.declaration())) {
            return true;
        } else if (!labels(now).isEmpty()) {
            return keepsLabels(now, was);
        }
        Integer wasDigits = INTEGER_DIGITS.get(was.kind());
        if (wasDigits != null) {
            return now.kind() == ColumnType.Kind.DECIMAL
                    ? holdsDigits(now, wasDigits, 0)
                    : INTEGER_DIGITS.getOrDefault(now.kind(), 0) >= wasDigits;
        } else if (now.kind() != was.kind()) {
            return was.kind() == ColumnType.Kind.REAL && now.kind() == ColumnType.Kind.DOUBLE;
        }
        ColumnType nowElement = now.element();
        ColumnType wasElement = was.element();
        return switch (now.kind()) {
            case DECIMAL ->
                was.precision() == 0
                        ? now.precision() == 0
                        : holdsDigits(now, was.precision() - was.scale(), was.scale());
            case TEXT, BYTES -> now.precision() == 0 || (was.precision() != 0 && now.precision() >= was.precision());
            case TIME, OFFSET_TIME, TIMESTAMP, INSTANT, INTERVAL -> now.scale() >= was.scale();
            case ARRAY -> nowElement != null && wasElement != null && holdsAllOf(nowElement, wasElement);
            default -> false;
        };
    }

    /** Their order counts too: it is how an ENUM sorts and how a SET prints. */
    private static boolean keepsLabels(ColumnType now, ColumnType was) {
        List<String> old = labels(was);
        return !old.isEmpty()
                && now.declaration().startsWith("set(") == was.declaration().startsWith("set(")
                && labels(now).stream()
                        .filter(Set.copyOf(old)::contains)
                        .toList()
                        .equals(old);
    }

    /** The labels of an ENUM or SET, still quoted; none for any other type. */
    private static List<String> labels(ColumnType type) {
        String declaration = type.declaration();
        return declaration.startsWith("enum(") || declaration.startsWith("set(")
                ? LABEL.matcher(declaration).results().map(MatchResult::group).toList()
                : List.of();
    }

    private static boolean holdsDigits(ColumnType decimal, int whole, int fraction) {
        return decimal.precision() == 0
                || (decimal.precision() - decimal.scale() >= whole && decimal.scale() >= fraction);
    }

    private static String word(SchemaPolicy policy) {
        return policy.name().toLowerCase(Locale.ROOT);
    }
}
