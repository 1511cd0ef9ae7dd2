package dev.tailrace.mysql.internal.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.network.Authenticator;
import com.github.shyiko.mysql.binlog.network.ClientCapabilities;
import com.github.shyiko.mysql.binlog.network.ServerException;
import com.github.shyiko.mysql.binlog.network.protocol.ErrorPacket;
import com.github.shyiko.mysql.binlog.network.protocol.GreetingPacket;
import com.github.shyiko.mysql.binlog.network.protocol.PacketChannel;
import com.github.shyiko.mysql.binlog.network.protocol.command.AuthenticateClearPasswordCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.ByteArrayCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.Command;
import com.github.shyiko.mysql.binlog.network.protocol.command.SSLRequestCommand;
import dev.tailrace.mysql.internal.bytes.Cursor;
import java.io.IOException;
import java.net.Socket;
import java.util.Arrays;
import java.util.Objects;
import javax.net.ssl.SSLSocket;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.export.SslMode;

/** The first part of a binary log connection: TLS, signing in, and a few statements. */
final class Handshake extends PacketChannel {
    private static final int ERROR = 0xFF;
    private static final int END = 0xFE;
    private static final int QUERY = 3;

    private final Configuration settings;
    private Socket transport;

    Handshake(Socket socket, Configuration settings) throws IOException {
        super(socket);
        this.transport = socket;
        this.settings = settings;
    }

    /** The socket to read from, which is the secured one if there is TLS. */
    Socket transport() {
        return transport;
    }

    void signIn() throws IOException {
        GreetingPacket greeting = new GreetingPacket(checked(read()));
        SslMode mode = Tls.mode(settings);
        boolean offered = (greeting.getServerCapabilities() & ClientCapabilities.SSL) != 0;
        if (mode != SslMode.DISABLE && offered) {
            SSLRequestCommand request = new SSLRequestCommand();
            request.setCollation(greeting.getServerCollation());
            write(request);
            SSLSocket secured = Tls.wrap(transport, settings);
            upgradeToSSL(unused -> secured, null);
            Tls.checkHost(secured, settings);
            transport = secured;
        } else if (Tls.isRequired(settings)) {
            throw new IOException("the URL requires TLS, which the server does not offer");
        }
        new Authenticator(
                        greeting,
                        this,
                        null,
                        Objects.toString(settings.user(), ""),
                        Objects.toString(settings.password(), ""))
                .authenticate();
        authenticationComplete();
    }

    /** The library would send a password in the clear, or under a key from an unproven server, without being asked. */
    @Override
    public void write(Command command) throws IOException {
        if (!isSSL() && command instanceof AuthenticateClearPasswordCommand) {
            throw new IOException("the server asks for the password in the clear. Fix: set sslMode in the URL");
        } else if (!isSSL() && command instanceof ByteArrayCommand && !settings.allowPublicKeyRetrieval()) {
            throw new IOException("signing in needs the server's public key. Fix: set sslMode in the URL");
        }
        super.write(command);
    }

    /** Runs a statement, and returns its one value, or nothing if it gives no rows. */
    String run(String sql) throws IOException {
        write(() -> ((char) QUERY + sql).getBytes(UTF_8));
        if (checked(read())[0] == 0) {
            return "";
        }
        String value = "";
        int ends = 0;
        while (ends < 2) {
            Cursor packet = new Cursor(checked(read()));
            if (packet.copy().u8() == END) {
                ends++;
            } else if (ends == 1) {
                value = packet.utf8(packet.packedInt());
            }
        }
        return value;
    }

    private static byte[] checked(byte[] packet) throws IOException {
        if ((packet[0] & 0xFF) == ERROR) {
            throw error(Arrays.copyOfRange(packet, 1, packet.length));
        }
        return packet;
    }

    static ServerException error(byte[] body) throws IOException {
        ErrorPacket error = new ErrorPacket(body);
        return new ServerException(error.getErrorMessage(), error.getErrorCode(), error.getSqlState());
    }
}
