package dev.tailrace.mysql.internal.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.internal.jdbc.JdbcUrl;
import dev.tailrace.mysql.MySqlSource;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.export.SslMode;

class DriverOptionsTest {
    @ParameterizedTest
    @CsvSource({
        "jdbc:mysql://h/d?sslMode=REQUIRED, TRUST",
        "jdbc:mysql://h/d?sslMode=VERIFY_IDENTITY&useSSL=false, VERIFY_FULL",
        "jdbc:mysql://h/d?sslMode=REQUIRED&tailraceIfOffered=true, TRUST",
        "jdbc:mysql://h/d?useSSL=false, DISABLE",
        "jdbc:mysql://h/d?useSSL=true, TRUST",
        "jdbc:mysql://h/d?useSSL=true&verifyServerCertificate=true, VERIFY_CA",
        "jdbc:mysql://h/d?trustCertificateKeyStoreUrl=file:t.jks, VERIFY_CA",
        "jdbc:mysql://h/d?useSsl=true&trustServerCertificate=false, VERIFY_FULL",
        "jdbc:mysql://h/d?useSsl=true&serverSslCert=ca.pem&disableSslHostnameVerification=false, VERIFY_FULL",
        "jdbc:mariadb://h/d?useSsl=true, VERIFY_FULL",
        "jdbc:mariadb://h/d?useSsl=true&disableSslHostnameVerification=true, VERIFY_CA",
        "jdbc:mariadb://h/d?useSsl=true&trustServerCertificate=true, TRUST",
        "jdbc:mariadb://address=(host=h)(sslMode=verify-full)/d, VERIFY_FULL"
    })
    void bothDriversTlsOptionsAreHonoured(String url, SslMode mode) {
        Configuration settings = DriverOptions.of(JdbcUrl.parse(url), Duration.ofSeconds(5));
        assertThat(Tls.mode(settings)).isEqualTo(mode);
        assertThat(Tls.isOptional(settings)).isFalse();
        assertThat(Tls.isRequired(settings)).isEqualTo(mode != SslMode.DISABLE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?sslMode=PREFERRED", "?sslMode=allow"})
    void optionalTlsNeedsNoModeThatOlderDriversLack(String options) {
        Configuration settings = DriverOptions.of(JdbcUrl.parse("jdbc:mysql://h/d" + options), Duration.ofSeconds(5));
        assertThat(Tls.mode(settings)).isEqualTo(SslMode.TRUST);
        assertThat(Tls.isOptional(settings)).isTrue();
        assertThat(Tls.isRequired(settings)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://h/d?a=b",
                "jdbc:mysql://a,b/d?a=b",
                "jdbc:mysql://h/d?ssl-mode=REQUIRED&a=b",
                "jdbc:mysql://address=(host=h)(useSSL=true)(verifyServerCertificate=true)/d?a=b",
                "jdbc:mysql://address=(host=h)(sslMode=VERIFY_CA)(trustCertificateKeyStoreUrl=t.jks)/d?a=b",
                "jdbc:mysql://h/d?sslMode=SOMETIMES",
                "jdbc:mysql://h/d?useSSL=perhaps",
                "jdbc:mariadb://h/d?localSocket=s"
            })
    void whatCannotBeHonouredIsRefusedWithoutShowingThePassword(String url) {
        assertThatThrownBy(() -> MySqlSource.builder(url + "&password=hunter2"))
                .isInstanceOf(IllegalArgumentException.class)
                .satisfies(failure ->
                        assertThat(failure.getMessage() + failure.getCause()).doesNotContain("hunter2"));
    }
}
