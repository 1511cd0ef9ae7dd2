package dev.tailrace.internal.selection;

import dev.tailrace.TableId;
import java.util.Optional;

/**
 * How a database reads names in SQL.
 *
 * @param quotes each character that may open a quoted name
 */
public record NameRules(String quotes, Folding folding) {
    /** For a name whose database is not known. */
    public static final String ANY_QUOTES = "\"`[";

    public static final NameRules POSTGRESQL = new NameRules("\"", Folding.LOWER);

    public static final NameRules MYSQL = new NameRules("`\"", Folding.NONE);

    /** Whether letter case counts there is up to the collation, so names are taken as they are written. */
    public static final NameRules SQL_SERVER = new NameRules("\"[", Folding.NONE);

    public static final NameRules ORACLE = new NameRules("\"", Folding.UPPER);

    /** What the letters of an unquoted name mean. */
    public enum Folding {
        NONE,
        /** Only those of ASCII. */
        LOWER,
        UPPER
    }

    public NameRules(String quotes, boolean foldsToLower) {
        this(quotes, foldsToLower ? Folding.LOWER : Folding.NONE);
    }

    /** Those of the source with a log whose tables' schemas name this engine. */
    public static Optional<NameRules> ofEngine(String engine) {
        return switch (engine) {
            case "postgresql" -> Optional.of(POSTGRESQL);
            case "mysql", "mariadb" -> Optional.of(MYSQL);
            case "sqlserver" -> Optional.of(SQL_SERVER);
            case "oracle" -> Optional.of(ORACLE);
            default -> Optional.empty();
        };
    }

    /** The character that ends what this one opens, unless it is doubled. */
    public static char closing(char opening) {
        return opening == '[' ? ']' : opening;
    }

    public boolean opens(char c) {
        return quotes.indexOf(c) >= 0;
    }

    public char fold(char c) {
        return switch (folding) {
            case NONE -> c;
            case LOWER -> c < 128 ? Character.toLowerCase(c) : c;
            case UPPER -> Character.toUpperCase(c);
        };
    }

    /** As a user would have to type it. */
    String spell(TableId table) {
        return folding == Folding.UPPER ? SqlNames.quote(table) : table.toString();
    }
}
