package dev.tailrace.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcUrlTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "jdbc:postgresql://h/db?user=me&password=a%26b&ssl=true | jdbc:postgresql://h/db?user=me&ssl=true | a&b",
                "jdbc:postgresql://h/db?PASSWORD=100% | jdbc:postgresql://h/db | 100%",
                "jdbc:postgresql://me:p+w@rd@h:5432/db?ssl=true | jdbc:postgresql://h:5432/db?ssl=true | p+w@rd",
                "jdbc:postgresql://me:pw@h/db?options=a@b | jdbc:postgresql://h/db?options=a@b | pw",
                "jdbc:postgresql://h:5432/db?user=me@host&password=p@w | jdbc:postgresql://h:5432/db?user=me@host | p@w"
            })
    void takesThePasswordOut(String typed, String rest, String password) {
        JdbcUrl url = JdbcUrl.parse(typed);
        assertThat(url.withoutSecrets()).isEqualTo(rest);
        assertThat(url.secrets()).containsEntry("password", password);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://h/db&password=hunter2",
                "jdbc:postgresql://h/db?user=me;password=hunter2",
                "jdbc:postgresql://h/db?user=me?password=hunter2",
                "host=h password=hunter2"
            })
    void refusesAMisplacedPasswordWithoutQuotingIt(String typed) {
        assertThatThrownBy(() -> JdbcUrl.parse(typed))
                .hasMessageContaining("wrong place")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void credentialsOverrideTheUrlsAndDoNotPrint() {
        Credentials credentials = new Credentials("new", "hunter2");
        JdbcUrl url =
                JdbcUrl.parse("jdbc:postgresql://h/db?user=old&password=old").withCredentials(credentials);
        assertThat(url.secrets()).containsEntry("user", "new").containsEntry("password", "hunter2");
        assertThat(url.withoutSecrets() + url + credentials).doesNotContain("old", "hunter2");
    }
}
