package dev.tailrace.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tailrace.Credentials;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A JDBC URL with its secrets taken out, since drivers quote the URL in their errors and logs. */
public final class JdbcUrl {
    // The last at sign before the options ends the user info, unless a host and port came first.
    private static final Pattern USER_INFO = Pattern.compile("([\\w:+-]+://)([^:@/?]*)(?::(?!\\d+/)(.*))?@([^@]*)");
    private static final Pattern OPTIONS = Pattern.compile("\\?[\\w.]+=");
    private static final Pattern SECRET_NAME = Pattern.compile("(?i).*(password\\d?|pwd|secret|token)");
    private static final Pattern STRAY_SECRET = Pattern.compile("(?i)(password|pwd)\\s*=");

    private final String address;
    private final Map<String, String> parameters;
    private final Map<String, String> hidden;

    private JdbcUrl(String address, Map<String, String> parameters, Map<String, String> hidden) {
        this.address = address;
        this.parameters = parameters;
        this.hidden = hidden;
    }

    /** Also takes the {@code user:password@host} form, which JDBC drivers mostly do not. */
    public static JdbcUrl parse(String text) {
        String url = text.strip();
        Map<String, String> parameters = new LinkedHashMap<>();
        Map<String, String> hidden = new LinkedHashMap<>();
        Matcher options = OPTIONS.matcher(url);
        Matcher userInfo = USER_INFO.matcher(url).region(0, options.find() ? options.start() : url.length());
        if (userInfo.matches()) {
            hidden.put("user", decode(userInfo.group(2).replace("+", "%2B")));
            if (userInfo.group(3) != null) {
                hidden.put("password", decode(userInfo.group(3).replace("+", "%2B")));
            }
            url = userInfo.group(1) + url.substring(userInfo.start(4));
        }
        String[] parts = url.split("\\?", 2);
        for (String pair : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
            String[] sides = pair.split("=", 2);
            String value = sides.length == 2 ? sides[1] : "";
            if (SECRET_NAME.matcher(sides[0]).matches()) {
                hidden.put(sides[0].equalsIgnoreCase("password") ? "password" : sides[0], decode(value));
            } else if (!pair.isEmpty()) {
                parameters.put(sides[0], value);
            }
        }
        JdbcUrl parsed = new JdbcUrl(parts[0], parameters, hidden);
        if (STRAY_SECRET.matcher(parsed.withoutSecrets()).find()) {
            throw new IllegalArgumentException("The URL has a password in the wrong place. Begin its options with ?"
                    + " and join them with &, as in ...?user=app&password=...");
        }
        return parsed;
    }

    private static String decode(String value) {
        try {
            return URLDecoder.decode(value, UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return value;
        }
    }

    /** The URL up to its options. */
    public String address() {
        return address;
    }

    /** An option's decoded value, by its name in any letter case. */
    public Optional<String> option(String name) {
        return Stream.concat(
                        hidden.entrySet().stream(),
                        parameters.entrySet().stream()
                                .map(entry -> Map.entry(entry.getKey(), decode(entry.getValue()))))
                .filter(entry -> entry.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** The URL to hand to a driver, along with {@link #secrets()}. */
    public String withoutSecrets() {
        return parameters.isEmpty()
                ? address
                : parameters.entrySet().stream().map(Object::toString).collect(joining("&", address + "?", ""));
    }

    public Properties secrets() {
        Properties properties = new Properties();
        properties.putAll(hidden);
        return properties;
    }

    /** Drivers let the URL win over properties, so the URL's user is taken out. */
    public JdbcUrl withCredentials(Credentials credentials) {
        Map<String, String> open = new LinkedHashMap<>(parameters);
        open.remove("user");
        Map<String, String> secret = new LinkedHashMap<>(hidden);
        secret.put("user", credentials.user());
        secret.put("password", credentials.password());
        return new JdbcUrl(address, open, secret);
    }

    /** Sets an option, whose value must need no encoding. */
    public JdbcUrl withOption(String name, String value) {
        Map<String, String> open = new LinkedHashMap<>(parameters);
        open.put(name, value);
        return new JdbcUrl(address, open, hidden);
    }

    public JdbcUrl withAddress(String changed) {
        return new JdbcUrl(changed, parameters, hidden);
    }

    @Override
    public String toString() {
        return address;
    }
}
