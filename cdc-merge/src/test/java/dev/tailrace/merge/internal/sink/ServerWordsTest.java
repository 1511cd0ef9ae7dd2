package dev.tailrace.merge.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.merge.internal.sql.SqlDialect.Trouble;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerWordsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            23000 | 1062 | (conn=9) Duplicate entry 'it's mine' for key 'docs.u' | (conn=9) Duplicate entry ... for key 'docs.u'
            22007 | 1366 | Incorrect integer value: 'mine' for column 'n' at row 1 | Incorrect integer value: ... for column 'n' at row 1
            42000 | 1064 | You have an error in your SQL syntax near 'mine' at line 1 | You have an error in your SQL syntax near ...
            22P02 | 0 | ERROR: invalid input syntax for type integer: "mine" | ERROR: invalid input syntax for type integer: ...
            22001 | 0 | Value too long for column "C VARCHAR(3)": "'mine' (4)" | Value too long for column "C VARCHAR(3)": ...
                  | 0 | Conversion Error: Type INT64 with value 3000000000 can't be cast | Conversion Error: Type INT64 with value ...
            """)
    void aValueIsLeftOut(String state, int code, String said, String told) {
        assertThat(ServerWords.withoutValues(new SQLException(said, state, code), Trouble.FINAL))
                .startsWith(told + "\n")
                .contains("--verbose");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            42000 | 1142 | INSERT command denied to user 'cdc'@'10.0.0.1' for table 'docs'
            HY000 | 1364 | Field 'note' doesn't have a default value
            HY000 | 3819 | Check constraint 'docs_chk_1' is violated.
            23502 | 0 | ERROR: null value in column "n" of relation "docs" violates not-null constraint
            """)
    void aMessageWithNoValueIsWhole(String state, int code, String said) {
        assertThat(ServerWords.withoutValues(new SQLException(said, state, code), Trouble.FINAL))
                .isEqualTo(said);
    }

    @Test
    void aPassingFailureLosesTheLineOfCopyThatItStruck() {
        SQLException full = new SQLException(
                "ERROR: could not extend file \"base/5/16384\"\n  Hint: Check free disk space.\n"
                        + "  Where: COPY docs, line 7: \"7\tmine\"",
                "53100");

        assertThat(ServerWords.withoutValues(full, Trouble.PASSING))
                .contains("base/5/16384", "Check free disk space.")
                .doesNotContain("mine");
    }
}
