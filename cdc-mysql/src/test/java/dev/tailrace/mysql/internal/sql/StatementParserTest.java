package dev.tailrace.mysql.internal.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.TableId;
import dev.tailrace.mysql.internal.bytes.UndecodableException;
import dev.tailrace.mysql.internal.charset.Charsets;
import dev.tailrace.mysql.internal.charset.Collation;
import dev.tailrace.mysql.internal.table.ColumnDefinition;
import dev.tailrace.mysql.internal.table.DefinitionFormat;
import dev.tailrace.mysql.internal.table.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementParserTest {
    private static final Dialect MYSQL = new Dialect(false, 80402, 0);
    private static final Collation UTF8 = new Collation("utf8mb4_bin", "utf8mb4", 4);
    private static final Charsets CHARSETS =
            new Charsets(List.of(new Charsets.Entry(46, UTF8, true)), collation -> null);
    private static final TableId T = new TableId("db", "t");
    private static final TableDefinition START =
            ((Effect.Created) parse("CREATE TABLE t (id INT KEY)", MYSQL, null).get(0)).definition();

    @Provide
    Arbitrary<String> awkward() {
        return Arbitraries.strings()
                .withChars("ab`\"'\\,()#-/* é;.")
                .ofMinLength(1)
                .ofMaxLength(8)
                .map(text -> text + "x");
    }

    @Property(seed = "1")
    void namesAndLabelsSurviveAnyQuotingAndComments(
            @ForAll("awkward") String name,
            @ForAll("awkward") String label,
            @ForAll boolean ansi,
            @ForAll boolean noEscapes,
            @ForAll long seed) {
        String quote = ansi ? "\"" : "`";
        List<String> gaps = List.of(
                " ", "\n", " /* DROP id, */ ", " -- it's\n", " # `\n", " /*!99999 DROP id */ ", " /*!50000 */ ");
        Random random = new Random(seed);
        String sql = Stream.of(
                        "alter",
                        "TABLE",
                        "db",
                        ".",
                        "t",
                        "ADD",
                        quote + name.replace(quote, quote + quote) + quote,
                        "ENUM",
                        "(",
                        "'" + (noEscapes ? label : label.replace("\\", "\\\\")).replace("'", "''") + "'",
                        ")",
                        "/*!80000 FIRST */")
                .map(word -> word + gaps.get(random.nextInt(gaps.size())))
                .collect(joining());
        TableDefinition after = alter(
                sql,
                MYSQL.withSqlMode((ansi ? Dialect.ANSI_QUOTES : 0) | (noEscapes ? Dialect.NO_BACKSLASH_ESCAPES : 0)),
                START);

        assertThat(after.columns()).extracting(ColumnDefinition::name).containsExactly(name, "id");
        assertThat(after.columns().get(0).type().labels()).containsExactly(label);
        assertThat(DefinitionFormat.fromNotes(DefinitionFormat.notes(after))).isEqualTo(after);
    }

    @Property(seed = "2", tries = 200)
    void columnsFollowAnyRunOfAlters(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> model = new ArrayList<>(List.of("id"));
        TableDefinition table = START;
        for (int step = 0; step < 20; step++) {
            String fresh = "c" + step;
            int kind = model.size() == 1 ? 0 : random.nextInt(3);
            String old = kind == 0 ? "" : model.remove(random.nextInt(model.size()));
            String clause = "DROP " + old;
            if (kind < 2) {
                int at = random.nextInt(model.size() + 1);
                clause = (kind == 0 ? "ADD " : "CHANGE " + old + " ") + fresh + " INT "
                        + (at == 0 ? "FIRST" : "AFTER " + model.get(at - 1));
                model.add(at, fresh);
            }
            table = alter("ALTER TABLE t " + clause, MYSQL, table);
            assertThat(table.columns()).extracting(ColumnDefinition::name).isEqualTo(model);
        }
    }

    @Property(seed = "3", tries = 3000)
    void anyRunOfWordsEndsInEffectsOrARefusal(@ForAll long seed) {
        Random random = new Random(seed);
        String[] words =
                "t id ( ) , . = ' ADD DROP CHANGE RENAME TO KEY UNIQUE INT ENUM CHAR SET DEFAULT AFTER FROM TABLE 1"
                        .split(" ", -1);
        String sql = List.of("ALTER TABLE t ", "CREATE TABLE u (", "CREATE INDEX ", "UPDATE ", "DROP ")
                        .get(random.nextInt(5))
                + random.ints(random.nextInt(9), 0, words.length)
                        .mapToObj(i -> words[i])
                        .collect(joining(" "));
        try {
            assertThat(parse(sql, MYSQL, START)).isNotNull();
        } catch (UndecodableException refused) {
            assertThat(refused).hasNoCause();
        }
    }

    @Test
    void aClauseThatIsNotKnownIsNeverPassedOver() {
        assertThat(parse("ALTER TABLE t SHUFFLE COLUMNS", MYSQL, START))
                .singleElement()
                .isInstanceOf(Effect.Obscured.class);
        assertThat(parse("ALTER TABLE t ADD x MONEY", MYSQL, START))
                .singleElement()
                .isInstanceOf(Effect.Obscured.class);
    }

    @Test
    void theBodyOfARoutineDoesNothing() {
        assertThat(parse("CREATE DEFINER=`a`@`%` PROCEDURE p() BEGIN TRUNCATE t; DROP TABLE t; END", MYSQL, START))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT IGNORE t SET id = 1",
                "REPLACE INTO db.t VALUES (1)",
                "UPDATE u, t AS x SET x.id = 1",
                "DELETE x FROM u JOIN t x USING (id)",
                "DELETE FROM x USING t x",
                "LOAD DATA INFILE 'f' REPLACE INTO TABLE `t`",
                "SET STATEMENT a = 1 FOR DELETE FROM t"
            })
    void aWriteNamesItsTables(String sql) {
        assertThat(((Effect.Written) parse(sql, MYSQL, START).get(0)).targets()).contains(T);
    }

    private static TableDefinition alter(String sql, Dialect dialect, TableDefinition before) {
        return ((Effect.Altered) parse(sql, dialect, before).get(0)).definition();
    }

    private static List<Effect> parse(String sql, Dialect dialect, TableDefinition known) {
        return StatementParser.parse(sql, dialect, "db", CHARSETS, new StatementParser.Known() {
            @Override
            public TableDefinition definition(TableId table) {
                return table.equals(T) ? known : null;
            }

            @Override
            public Collation databaseCollation(String database) {
                return UTF8;
            }

            @Override
            public boolean isGone(TableId table) {
                return false;
            }
        });
    }
}
