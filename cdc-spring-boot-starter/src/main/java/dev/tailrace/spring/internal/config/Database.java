package dev.tailrace.spring.internal.config;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;

/** Where a source connects, and as whom. */
record Database(
        String url, @Nullable String username, @Nullable String password) {
    private static final String DETAILS = "org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails";
    private static final String POOL = "spring.datasource.hikari";
    private static final Pattern CONNECTS = Pattern.compile(
            "(?i)jdbc.?url|username|password|data.?source.?properties.*(ssl|encrypt|trust|server|url).*");

    /** The application's password goes only to the application's database, and only with its user. */
    static Database of(SourceProperties source, Keys keys, ApplicationContext context) {
        if (source.url() != null) {
            return new Database(source.url(), source.username(), source.password());
        }
        Database own = ofApplication(keys, context);
        if (source.username() != null) {
            return new Database(own.url(), source.username(), source.password());
        }
        return source.password() == null ? own : new Database(own.url(), own.username(), source.password());
    }

    private static Database ofApplication(Keys keys, ApplicationContext context) {
        Binder binder = Binder.get(context.getEnvironment());
        Map<String, String> pool =
                binder.bind(POOL, Bindable.mapOf(String.class, String.class)).orElseGet(Map::of);
        for (String key : pool.keySet()) {
            if (CONNECTS.matcher(key).matches()) {
                throw Keys.error(
                        keys.name("url") + " is not set, and the application's own URL would connect without " + POOL
                                + "." + key + ".",
                        "set it, with the username, the password and any TLS options.");
            }
        }
        return (ClassUtils.isPresent(DETAILS, Database.class.getClassLoader())
                        ? Details.of(context)
                        : Optional.<Database>empty())
                .or(() -> Optional.ofNullable(setting(binder, "url"))
                        .map(url -> new Database(url, setting(binder, "username"), setting(binder, "password"))))
                .orElseThrow(() -> Keys.error(
                        keys.name("url") + " is not set, and neither is spring.datasource.url.", "set one of them."));
    }

    private static @Nullable String setting(Binder binder, String key) {
        return binder.bind("spring.datasource." + key, String.class).orElse(null);
    }

    @Override
    public String toString() {
        return "Database";
    }

    /** Apart, since the class is optional. Testcontainers and Docker Compose give their addresses this way. */
    private static final class Details {
        static Optional<Database> of(ApplicationContext context) {
            return Optional.ofNullable(
                            context.getBeanProvider(JdbcConnectionDetails.class).getIfUnique())
                    .map(details -> new Database(details.getJdbcUrl(), details.getUsername(), details.getPassword()));
        }
    }
}
