package dev.tailrace.mysql.internal.connection;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.client.tls.HostnameVerifier;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.export.SslMode;
import org.mariadb.jdbc.plugin.TlsSocketPlugin;
import org.mariadb.jdbc.plugin.tls.main.DefaultTlsSocketPlugin;

/** Secures the binary log's connection with the JDBC driver's own settings, stores and host name check. */
final class Tls {
    /** Our own option beside {@code sslMode=trust}, which the driver ignores. */
    static final String IF_OFFERED = "tailraceifoffered";

    private Tls() {}

    static SslMode mode(Configuration settings) {
        SslMode ofHost = settings.addresses().get(0).sslMode;
        return ofHost != null ? ofHost : settings.sslMode();
    }

    /** Whether TLS is wanted only if the server offers it, with any certificate: MySQL's PREFERRED. */
    static boolean isOptional(Configuration settings) {
        return Boolean.parseBoolean(settings.nonMappedOptions().getProperty(IF_OFFERED))
                && settings.addresses().get(0).sslMode == null;
    }

    /** The driver's own optional mode goes by its name, since 3.5.6, which Spring Boot 4.0 pins, has none. */
    static boolean isRequired(Configuration settings) {
        SslMode mode = mode(settings);
        return mode != SslMode.DISABLE && !mode.name().equals("ALLOW") && !isOptional(settings);
    }

    static Configuration withMode(Configuration settings, SslMode mode) {
        return settings.toBuilder().sslMode(mode.getValue()).build();
    }

    static SSLSocket wrap(Socket plain, Configuration settings) throws IOException {
        HostAddress address = settings.addresses().get(0);
        SSLSocket socket =
                (SSLSocket) context(settings).getSocketFactory().createSocket(plain, address.host, address.port, true);
        if (settings.enabledSslProtocolSuites() != null) {
            socket.setEnabledProtocols(settings.enabledSslProtocolSuites().split("[,;\\s]+", -1));
        }
        if (settings.enabledSslCipherSuites() != null) {
            socket.setEnabledCipherSuites(settings.enabledSslCipherSuites().split("[,;\\s]+", -1));
        }
        return socket;
    }

    /** The library's own check goes by the name that the address resolves back to, and not the one in the URL. */
    static void checkHost(SSLSocket socket, Configuration settings) throws IOException {
        if (mode(settings) == SslMode.VERIFY_FULL) {
            HostnameVerifier.verify(
                    settings.addresses().get(0).host,
                    (X509Certificate) socket.getSession().getPeerCertificates()[0],
                    -1);
        }
    }

    private static SSLContext context(Configuration settings) throws IOException {
        HostAddress address = settings.addresses().get(0);
        TlsSocketPlugin driver = new DefaultTlsSocketPlugin();
        ExceptionFactory errors = new ExceptionFactory(settings, address);
        // With no authority named, the driver's trust manager lets a self-signed certificate through, for a later check
        // that this connection does not make. The JVM's own trust store is used in its place.
        boolean byJvm = mode(settings) != SslMode.TRUST
                && settings.serverSslCert() == null
                && settings.trustStore() == null
                && settings.fallbackToSystemTrustStore();
        try {
            TrustManager[] trust = byJvm ? null : driver.getTrustManager(settings, errors, address);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(driver.getKeyManager(settings, errors), trust, null);
            return context;
        } catch (GeneralSecurityException | SQLException e) {
            throw new IOException("TLS cannot be set up: " + e.getMessage(), e);
        }
    }
}
