package dev.tailrace.connect.internal.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.TableId;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** Names that Kafka and schema registries take. */
public final class TopicNames {
    public static final String RULE = "up to 249 ASCII letters, digits, dots, dashes and underscores";

    private static final int LONGEST = 249;
    private static final int DIGEST_LENGTH = 9;
    private static final Pattern LEGAL = Pattern.compile("(?!\\.{1,2}$)[\\w.-]{1," + LONGEST + "}");

    private TopicNames() {}

    public static boolean isLegal(String topic) {
        return LEGAL.matcher(topic).matches();
    }

    /** A name that had to be changed ends in a digest of the table's own, so that two tables never share a topic. */
    static String of(String prefix, TableId table) {
        String exact = prefix + "." + table.schema() + "." + table.name();
        String legal = prefix + "." + legal(table.schema()) + "." + legal(table.name());
        if (legal.equals(exact) && legal.length() <= LONGEST) {
            return legal;
        }
        CRC32C crc = new CRC32C();
        crc.update(table.toString().getBytes(UTF_8));
        return legal.substring(0, Math.min(legal.length(), LONGEST - DIGEST_LENGTH)) + "-"
                + HexFormat.of().toHexDigits((int) crc.getValue());
    }

    private static String legal(String part) {
        return part.replaceAll("[^\\w-]", "_");
    }

    /** The topic as an Avro namespace. */
    static String namespace(String topic) {
        return topic.replace('-', '_').replaceAll("(^|\\.)(?=[\\d.]|$)", "$1_");
    }
}
