package dev.tailrace.merge;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** Records what goes through a target's connections: each statement that is run, and how much text it carries. */
final class Traffic {
    private final List<String> statements = new ArrayList<>();
    private long chars;

    DataSource watching(DataSource target) {
        return Warehouse.dataSource(() -> watch(Connection.class, target.getConnection(), null));
    }

    void reset() {
        statements.clear();
        chars = 0;
    }

    List<String> statements() {
        return statements;
    }

    long chars() {
        return chars;
    }

    private <T> T watch(Class<T> type, Object real, String prepared) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
                    for (Object argument : args == null ? new Object[0] : args) {
                        chars += argument instanceof String text ? text.length() : 0;
                    }
                    if (method.getName().startsWith("execute")) {
                        statements.add(prepared != null ? prepared : (String) args[0]);
                    }
                    try {
                        Object result = method.invoke(real, args);
                        return switch (method.getName()) {
                            case "createStatement" -> watch(Statement.class, result, null);
                            case "prepareStatement" -> watch(PreparedStatement.class, result, (String) args[0]);
                            default -> result;
                        };
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
