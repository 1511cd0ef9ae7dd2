package dev.tailrace.mysql.internal.connection;

import dev.tailrace.internal.jdbc.JdbcUrl;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.export.HaMode;

/** Turns a {@code jdbc:mysql:} or {@code jdbc:mariadb:} URL into the settings that both connections use. */
public final class DriverOptions {
    private static final Pattern ADDRESS = Pattern.compile("jdbc:(?:mysql|mariadb):(//.*)");
    private static final Pattern HOST_OPTION = Pattern.compile("[(,]\\s*([\\w-]+)\\s*=");
    private static final Pattern ABOUT_TLS = Pattern.compile(".*(ssl|tls|keystore|truststore|certificate).*");
    private static final Map<String, String> SYNONYMS = Map.of(
            "tlsversions", "enabledsslprotocolsuites",
            "enabledtlsprotocols", "enabledsslprotocolsuites",
            "tlsciphersuites", "enabledsslciphersuites",
            "trustcertificatekeystoreurl", "truststore");

    /** Options that would send the two connections different ways. */
    private static final Set<String> REFUSED =
            Set.of("socketfactory", "localsocket", "pipe", "credentialtype", "tlssockettype", "socksproxyhost");

    private static final Map<String, String> FIXED = Map.of(
            "pool", "false",
            "usereadaheadinput", "false",
            "autocommit", "true",
            "permitredirect", "false",
            "allowlocalinfile", "false",
            "useserverprepstmts", "false",
            "tinyint1isbit", "false",
            "yearisdatetype", "false",
            "createdatabaseifnotexist", "false",
            "tcpkeepalive", "true");

    private static final long CONNECT_MILLIS = 10_000;

    private DriverOptions() {}

    /** Throws {@link IllegalArgumentException} if the URL asks for something that cannot be honoured */
    public static Configuration of(JdbcUrl url, Duration networkTimeout) {
        Matcher address = ADDRESS.matcher(url.address());
        if (!address.matches()) {
            throw new IllegalArgumentException(
                    "The URL must begin with jdbc:mysql:// or jdbc:mariadb://, unlike " + url);
        } else if (url.address().lastIndexOf('(')
                > url.address().lastIndexOf(')')) { // the driver would look for it for ever
            throw new IllegalArgumentException("The URL " + url + " lacks a closing parenthesis.");
        }
        Matcher ofHost = HOST_OPTION.matcher(address.group(1).toLowerCase(Locale.ROOT));
        while (ofHost.find()) {
            String name = ofHost.group(1);
            if (ABOUT_TLS.matcher(name).matches() && !name.equals("sslmode")) {
                throw new IllegalArgumentException("The TLS option " + name
                        + " would be ignored inside the URL's address.\nFix: move it behind the question mark.");
            }
        }
        Map<String, String> options = options(url);
        for (String name : REFUSED) {
            if (options.containsKey(name)) {
                throw new IllegalArgumentException(
                        "The URL's option " + name + " cannot be applied to the binary log's"
                                + " connection.\nFix: remove it. Connect by host and port, and use credentials(...) for tokens.");
            }
        }
        String mode = sslMode(options, url.address().startsWith("jdbc:mariadb:"));
        boolean optional = mode.equalsIgnoreCase("allow") && !namesAuthority(options);
        options.put("sslmode", optional ? "trust" : mode);
        options.put(Tls.IF_OFFERED, Boolean.toString(optional));
        options.putAll(FIXED);
        options.put("sockettimeout", Long.toString(networkTimeout.toMillis()));
        options.putIfAbsent("connecttimeout", Long.toString(Math.min(CONNECT_MILLIS, networkTimeout.toMillis())));
        Properties properties = new Properties();
        properties.putAll(options);
        try {
            return checked(Configuration.parse("jdbc:mariadb:" + address.group(1), properties));
        } catch (SQLException | IndexOutOfBoundsException | NumberFormatException e) {
            throw new IllegalArgumentException("The URL " + url + " cannot be used: " + e.getMessage(), e);
        }
    }

    private static Map<String, String> options(JdbcUrl url) {
        List<String> names = new ArrayList<>(url.secrets().stringPropertyNames());
        String[] parts = url.withoutSecrets().split("\\?", 2);
        if (parts.length == 2) {
            Arrays.stream(parts[1].split("&", -1)).forEach(pair -> names.add(pair.split("=", 2)[0]));
        }
        Map<String, String> options = new HashMap<>();
        for (String name : names) {
            String lower = name.toLowerCase(Locale.ROOT);
            options.put(SYNONYMS.getOrDefault(lower, lower), url.option(name).orElse(""));
        }
        return options;
    }

    /** Takes out the older switches of both drivers. Where they leave room, the stricter reading counts. */
    private static String sslMode(Map<String, String> options, boolean mariaDbUrl) {
        Boolean use = flag(options, "usessl");
        boolean require = Boolean.TRUE.equals(flag(options, "requiressl"));
        Boolean verify = flag(options, "verifyservercertificate");
        Boolean trust = flag(options, "trustservercertificate");
        Boolean skipHost = flag(options, "disablesslhostnameverification");
        boolean trustAll = Boolean.TRUE.equals(trust);
        boolean anyHost = Boolean.TRUE.equals(skipHost);
        boolean asksForChecks = Boolean.FALSE.equals(trust) || Boolean.FALSE.equals(skipHost);
        String mode = options.get("sslmode");
        if (mode != null) {
            return mode.equalsIgnoreCase("preferred") ? "allow" : mode;
        } else if (Boolean.FALSE.equals(use) && !require) {
            return "disable";
        } else if (!trustAll && (asksForChecks || (mariaDbUrl && Boolean.TRUE.equals(use)))) {
            return anyHost ? "verify-ca" : "verify-full";
        }
        if (verify != null ? verify : namesAuthority(options) && !trustAll) {
            return "verify-ca";
        }
        return require || use != null ? "trust" : "allow";
    }

    private static boolean namesAuthority(Map<String, String> options) {
        return options.containsKey("truststore") || options.containsKey("serversslcert");
    }

    private static @Nullable Boolean flag(Map<String, String> options, String name) {
        String value = options.remove(name);
        if (value == null) {
            return null;
        }
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "1", "" -> true;
            case "false", "no", "0" -> false;
            default -> throw new IllegalArgumentException("The URL's option " + name + " must be true or false.");
        };
    }

    private static Configuration checked(Configuration configuration) {
        if (configuration.addresses().size() != 1
                || configuration.haMode() != HaMode.NONE
                || configuration.addresses().get(0).host == null) {
            throw new IllegalArgumentException("The URL must name one host, since a snapshot and the log must come from"
                    + " one server.\nFix: use a name or proxy that follows the primary.");
        }
        for (String name : configuration.nonMappedOptions().stringPropertyNames()) {
            if (ABOUT_TLS.matcher(name).matches()) {
                throw new IllegalArgumentException(
                        "The URL's TLS option " + name + " is not known, and would be ignored."
                                + "\nFix: use sslMode, with serverSslCert or trustCertificateKeyStoreUrl.");
            }
        }
        return configuration;
    }
}
