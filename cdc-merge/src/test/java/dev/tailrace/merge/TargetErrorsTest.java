package dev.tailrace.merge;

import static dev.tailrace.merge.Feed.DOCS;
import static dev.tailrace.merge.Feed.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.TailraceException;
import dev.tailrace.merge.Warehouse.Engine;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A failure says what the target refused, and leaves the row's values to its cause. */
class TargetErrorsTest extends SinkFixture {
    private static final String VALUE = "private\nmatter";

    private void startWithARow(Engine engine) throws SQLException {
        start(engine, DOCS);
        feed.snapshot(DOCS, row(1, 864209, VALUE));
        deliver();
    }

    private Throwable refusalOfASecondRow() {
        feed.transaction().insert(DOCS, 2, 864209, VALUE);
        return assertThatThrownBy(this::deliver)
                .isInstanceOf(TailraceException.class)
                .hasMessageContaining("shop.docs")
                .hasMessageNotContainingAny("private", "matter", "864209")
                .actual();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "DUCKDB", "SQLITE", "H2"})
    void aViolatedConstraintIsToldWithoutTheValue(Engine engine) throws SQLException {
        startWithARow(engine);
        warehouse.execute("CREATE UNIQUE INDEX one_rev ON shop.docs (rev)");

        Throwable failure = refusalOfASecondRow();

        assertThat(failure.getMessage()).containsPattern("(?i)unique|duplicate");
        if (engine == Engine.POSTGRESQL) {
            assertThat(failure).hasMessageContainingAll("one_rev", "--verbose");
            assertThat(failure.getCause()).hasMessageContaining("864209");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void whatATriggerRaisesIsLeftToTheCause(Engine engine) throws SQLException {
        startWithARow(engine);
        warehouse.execute(engine == Engine.POSTGRESQL ? """
                CREATE FUNCTION shop.veto() RETURNS trigger LANGUAGE plpgsql
                  AS 'BEGIN RAISE insufficient_privilege USING MESSAGE = NEW.body; END';
                CREATE TRIGGER veto BEFORE INSERT ON shop.docs FOR EACH ROW EXECUTE FUNCTION shop.veto()""" : """
                CREATE TRIGGER shop.veto BEFORE INSERT ON shop.docs FOR EACH ROW
                BEGIN DECLARE said text DEFAULT NEW.body; SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = said; END""");

        Throwable failure = refusalOfASecondRow();

        assertThat(failure).isExactlyInstanceOf(TailraceException.class).hasMessageContainingAll("trigger", "\nFix:");
        assertThat(failure.getCause()).hasMessageContaining("private");
    }
}
