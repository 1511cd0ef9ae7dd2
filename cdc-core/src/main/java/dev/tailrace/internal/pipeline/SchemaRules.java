package dev.tailrace.internal.pipeline;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.SchemaPolicy;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.source.UnseenStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Applies a {@link SchemaPolicy} to a change of shape. */
public final class SchemaRules {
    private static final Map<ColumnType.Kind, Integer> INTEGER_DIGITS =
            Map.of(ColumnType.Kind.SMALLINT, 5, ColumnType.Kind.INTEGER, 10, ColumnType.Kind.BIGINT, 19);

    private SchemaRules() {}

    /** Throws unless the policy lets the change through. */
    static void check(SchemaPolicy policy, TableSchema was, TableSchema now, List<UnseenStep> unseen) {
        List<String> unsafe = unsafeSteps(was, now, unseen);
        boolean shapePasses = onlyAddsLabels(was, now) || (policy == SchemaPolicy.ADDITIVE && unsafe.isEmpty());
        if (policy != SchemaPolicy.EVOLVE && !(shapePasses && unseen.isEmpty())) {
            List<String> steps =
                    unsafe.isEmpty() ? unseen.stream().map(UnseenStep::words).toList() : unsafe;
            throw SchemaStop.changed(policy, was, now, steps, shapePasses);
        }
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
            if (!old.equals(column)
                    && !(old.name().equals(column.name()) && MySqlLimits.addsLabels(column.type(), old.type()))) {
                return false;
            }
        }
        return true;
    }

    private static List<String> unsafeSteps(TableSchema was, TableSchema now, List<UnseenStep> unseen) {
        List<String> steps = new ArrayList<>();
        int lastIndex = -1;
        for (Column old : was.columns()) {
            int index = now.indexOf(old.name());
            if (index < 0) {
                UnseenStep later = new UnseenStep.AddedLater(old.name());
                steps.add(
                        unseen.contains(later)
                                ? later.words()
                                : "column " + old.name() + " is dropped, renamed or excluded");
                continue;
            }
            ColumnType type = now.columns().get(index).type();
            if (!holdsAllOf(type, old.type()) || (isUsersType(type) && !isUsersType(old.type()))) {
                steps.add(narrowing(old, type));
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

    /** A PostgreSQL enum, composite or domain is declared as text, and takes only some of it. */
    private static boolean isUsersType(ColumnType type) {
        return type.declaration().equals("text") && !type.name().equals("text");
    }

    private static String narrowing(Column old, ColumnType now) {
        ColumnType was = old.type();
        if (!now.name().equals(was.name())) {
            return "column " + old.name() + " went from " + was + " to " + now;
        }
        return MySqlLimits.labels(now).equals(MySqlLimits.labels(was)) && MySqlLimits.narrows(now, was)
                ? "column " + old.name() + " has a character set that lacks some of the old one's characters"
                : !MySqlLimits.labels(now).isEmpty()
                        ? "labels of column " + old.name() + " are removed, renamed or reordered"
                        : "column " + old.name() + " went from " + was.declaration() + " to " + now.declaration();
    }

    /** Whether every value of the old type fits the new one. */
    public static boolean holdsAllOf(ColumnType now, ColumnType was) {
        if (now.kind() == was.kind() && now.declaration().equals(was.declaration())) {
            return true;
        } else if (MySqlLimits.narrows(now, was)) {
            return false;
        } else if (!MySqlLimits.labels(now).isEmpty()) {
            return MySqlLimits.keepsLabels(now, was);
        }
        return MySqlLimits.holdsRange(now, was)
                .or(() -> VendorLimits.holds(now, was))
                .orElseGet(() -> holdsBySize(now, was));
    }

    private static boolean holdsBySize(ColumnType now, ColumnType was) {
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

    private static boolean holdsDigits(ColumnType decimal, int whole, int fraction) {
        return decimal.precision() == 0
                || (decimal.precision() - decimal.scale() >= whole && decimal.scale() >= fraction);
    }
}
