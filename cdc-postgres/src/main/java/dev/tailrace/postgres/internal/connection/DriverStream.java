package dev.tailrace.postgres.internal.connection;

import dev.tailrace.TailraceException;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;

/** The driver's byte stream, for the messages that its API would take into memory whatever their size. */
public final class DriverStream {
    private DriverStream() {}

    public static PGStream of(Connection connection) {
        try {
            Field field = QueryExecutorBase.class.getDeclaredField("pgStream");
            field.setAccessible(true);
            return (PGStream) field.get(connection.unwrap(BaseConnection.class).getQueryExecutor());
        } catch (ReflectiveOperationException | SQLException | RuntimeException e) {
            throw new TailraceException(
                    "This version of the PostgreSQL JDBC driver is not supported.\nFix: use 42.7.", e);
        }
    }
}
