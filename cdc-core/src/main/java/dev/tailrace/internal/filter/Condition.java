package dev.tailrace.internal.filter;

import static java.util.stream.Collectors.joining;

import dev.tailrace.internal.change.Values;
import dev.tailrace.internal.selection.NameRules;
import dev.tailrace.internal.selection.SqlNames;
import java.util.List;

/** A row filter as the user wrote it, before it meets a table. Its text is canonical, and parses to an equal tree. */
public sealed interface Condition {

    /** A literal is a {@code BigDecimal}, a {@code String} or a {@code Boolean}. */
    record Compare(String column, Operator operator, Object literal) implements Condition {
        @Override
        public String toString() {
            return SqlNames.quote(column) + " " + operator.symbol + " " + text(literal);
        }
    }

    /** Literals are as in {@link Compare}. */
    record In(String column, List<Object> literals) implements Condition {
        @Override
        public String toString() {
            return SqlNames.quote(column)
                    + literals.stream().map(Condition::text).collect(joining(", ", " IN (", ")"));
        }
    }

    record IsNull(String column) implements Condition {
        @Override
        public String toString() {
            return SqlNames.quote(column) + " IS NULL";
        }
    }

    record Not(Condition operand) implements Condition {
        @Override
        public String toString() {
            return "NOT " + operand;
        }
    }

    /** Two or more operands, of which all must hold, or else any. */
    record Junction(boolean all, List<Condition> operands) implements Condition {
        static Condition of(boolean all, List<Condition> operands) {
            return operands.size() == 1 ? operands.get(0) : new Junction(all, List.copyOf(operands));
        }

        @Override
        public String toString() {
            return operands.stream().map(Condition::toString).collect(joining(all ? " AND " : " OR ", "(", ")"));
        }
    }

    enum Operator {
        EQUAL("="),
        UNEQUAL("<>"),
        LESS("<"),
        AT_MOST("<="),
        GREATER(">"),
        AT_LEAST(">=");

        final String symbol;

        Operator(String symbol) {
            this.symbol = symbol;
        }

        boolean needsOrder() {
            return this != EQUAL && this != UNEQUAL;
        }

        boolean holds(int comparison) {
            return switch (this) {
                case EQUAL -> comparison == 0;
                case UNEQUAL -> comparison != 0;
                case LESS -> comparison < 0;
                case AT_MOST -> comparison <= 0;
                case GREATER -> comparison > 0;
                case AT_LEAST -> comparison >= 0;
            };
        }

        /** The operator that says the same with its sides swapped. */
        Operator mirrored() {
            return switch (this) {
                case LESS -> GREATER;
                case AT_MOST -> AT_LEAST;
                case GREATER -> LESS;
                case AT_LEAST -> AT_MOST;
                default -> this;
            };
        }
    }

    /** Throws {@link IllegalArgumentException} for text outside the subset. */
    static Condition parse(String text, NameRules names) {
        return new ConditionParser(text, names).whole();
    }

    private static String text(Object literal) {
        return literal instanceof String text ? "'" + text.replace("'", "''") + "'" : Values.text(literal);
    }
}
