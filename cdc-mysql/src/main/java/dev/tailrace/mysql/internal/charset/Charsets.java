package dev.tailrace.mysql.internal.charset;

import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.mysql.internal.bytes.UndecodableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The character sets and collations of one server. */
public final class Charsets {
    private final Map<Integer, Collation> byId = new HashMap<>();
    private final Map<String, Collation> byName = new HashMap<>();
    private final Map<String, Collation> defaults = new HashMap<>();
    private final Map<String, TextDecoder> decoders = new ConcurrentHashMap<>();
    private final Function<Collation, TextDecoder> tables;

    /** One row of the server's list. */
    public record Entry(int id, Collation collation, boolean isDefault) {}

    public Charsets(List<Entry> entries, Function<Collation, TextDecoder> tables) {
        this.tables = tables;
        for (Entry entry : entries) {
            byId.put(entry.id(), entry.collation());
            byName.put(entry.collation().name(), entry.collation());
            if (entry.isDefault()) {
                defaults.put(entry.collation().charset(), entry.collation());
            }
        }
    }

    /**
     * Keeps the connection, to ask for a character set's table when it is first needed.
     *
     * @param sharedCollations whether one collation may serve several character sets, as from MariaDB 10.10
     */
    public static Charsets of(Connection connection, boolean sharedCollations) throws SQLException {
        String sql = "SELECT c.id, c.%s, c.character_set_name, s.maxlen, c.is_default FROM information_schema.%s c"
                + " JOIN information_schema.character_sets s ON s.character_set_name = c.character_set_name";
        List<Entry> entries = Sql.list(
                connection,
                sharedCollations
                        ? sql.formatted("full_collation_name", "collation_character_set_applicability")
                        : sql.formatted("collation_name", "collations"),
                row -> new Entry(
                        row.getInt(1),
                        new Collation(canonical(row.getString(2)), canonical(row.getString(3)), row.getInt(4)),
                        "Yes".equals(row.getString(5))));
        return new Charsets(entries, collation -> {
            try {
                return new CodeTable(connection, collation.charset(), collation.longest());
            } catch (SQLException e) {
                throw Failures.sql("Cannot read the character set " + collation.charset(), e);
            }
        });
    }

    public Collation byId(int id) {
        return known(byId.get(id), "number " + id);
    }

    public Collation named(String collation) {
        return known(byName.get(canonical(collation)), collation);
    }

    /** What a CHARACTER SET and a COLLATE clause mean together, when either or both may be left out. */
    public Collation resolve(@Nullable String charset, @Nullable String collation, @Nullable Collation inherited) {
        Collation base = charset == null ? inherited : defaults.get(canonical(charset));
        if (collation == null) {
            return known(base, "of a column or table");
        }
        Collation shared = base == null ? null : byName.get(base.charset() + "_" + canonical(collation));
        return shared != null ? shared : named(collation);
    }

    public TextDecoder decoder(Collation collation) {
        return decoders.computeIfAbsent(collation.charset(), charset -> {
            TextDecoder unicode = Unicode.decoder(charset);
            return unicode != null ? unicode : tables.apply(collation);
        });
    }

    /** Gives back the stored bytes of a decoded text, on any thread. Null if two stored values can decode alike. */
    public @Nullable Function<String, byte[]> encoder(Collation collation) {
        if (decoder(collation) instanceof CodeTable table) {
            return table.isReversible() ? table::encode : null;
        }
        return text -> Unicode.encode(collation.charset(), text);
    }

    /** Whether the character set has every character of the text. */
    public boolean holds(Collation collation, String text) {
        if (collation.isBinary() || collation.longest() == 4 || text.chars().allMatch(c -> c < 0x80)) {
            return true;
        }
        return decoder(collation) instanceof CodeTable table
                ? text.codePoints().allMatch(table::has)
                : text.codePoints().allMatch(Character::isBmpCodePoint);
    }

    private static Collation known(@Nullable Collation collation, String which) {
        if (collation == null) {
            throw new UndecodableException("the collation " + which + " is not known");
        }
        return collation;
    }

    private static String canonical(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.equals("utf8") || lower.startsWith("utf8_") ? "utf8mb3" + lower.substring(4) : lower;
    }
}
