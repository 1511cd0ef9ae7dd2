package dev.tailrace.testkit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives a {@link TestDatabase} parameter or instance field a fresh database on a server that is ready for change data
 * capture. It is dropped after the test, with its replication slots. All tests of a run share one server of each engine.
 *
 * <p>The server is the one at {@code TAILRACE_TEST_POSTGRESQL_URL} (and so on for each engine), else an installed one,
 * else a container if Testcontainers is on the class path and Docker runs, else the embedded PostgreSQL.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.PARAMETER, ElementType.FIELD})
@ExtendWith(DatabaseExtension.class)
public @interface CdcDatabase {
    /** The kinds of server. The last two need their JDBC driver, and a URL or Docker. */
    enum Engine {
        /** PostgreSQL with logical replication. It needs nothing installed. */
        POSTGRESQL,
        /** MySQL with a row-format binary log and GTIDs. */
        MYSQL,
        /** MariaDB with a row-format binary log. */
        MARIADB,
        /** SQL Server, which needs {@code mssql-jdbc}. */
        SQLSERVER,
        /** Oracle, which needs {@code ojdbc}. */
        ORACLE
    }

    /** The kind of server. */
    Engine value();

    /** Tells a test's databases apart. The same engine and name give the same one, in {@code @BeforeEach} too. */
    String name() default "";

    /**
     * Whether the test is skipped, and not failed, where no such server can be had. {@code
     * TAILRACE_TEST_ORACLE_REQUIRED=true}, and so on for each engine, has it fail all the same.
     */
    boolean optional() default false;
}
