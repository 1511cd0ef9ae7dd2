package dev.tailrace.mysql.internal.charset;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.tailrace.mysql.internal.bytes.Cursor;
import java.io.ByteArrayOutputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** A character set as the server converts it. Java's tables of the same names differ in many places. */
final class CodeTable implements TextDecoder {
    private static final int NONE = -1;
    private static final int EUC_THIRD_PLANE = 0x8F;
    private static final int GB18030_BASIC_CODES = 39_420;
    private static final int GB18030_SUPPLEMENTARY = 189_000;
    private static final String DIGITS =
            IntStream.range(0, 16).mapToObj(n -> "SELECT " + n + " AS d").collect(joining(" UNION ALL ", "(", ")"));

    private final int longest;
    private final int[] singles;
    private final int[] doubles;
    private final int[] longer;
    private final boolean keepsAscii;

    /** The bytes of each character below U+10000, as a big-endian number. */
    private final int[] codes = new int[Character.MIN_SUPPLEMENTARY_CODE_POINT];

    private final BitSet characters = new BitSet();
    private boolean reversible = true;

    CodeTable(Connection connection, String charset, int longest) throws SQLException {
        this.longest = longest;
        singles = ask(connection, charset, 0, 256, "LPAD(HEX(n), 2, '0')");
        singles['?'] = '?';
        doubles = longest < 2 ? new int[0] : ask(connection, charset, 0x8000, 0x10000, "HEX(n)");
        longer = switch (longest) {
            case 3 -> ask(connection, charset, 0x8000, 0x10000, "CONCAT('8F', HEX(n))");
            case 4 ->
                ask(
                        connection,
                        charset,
                        0,
                        GB18030_BASIC_CODES,
                        "CONCAT(HEX(129 + n DIV 12600), HEX(48 + n DIV 1260 % 10), HEX(129 + n DIV 10 % 126), HEX(48 + n % 10))");
            default -> new int[0];
        };
        keepsAscii = IntStream.range(0, 128).allMatch(code -> singles[code] == code);
        index(singles, n -> n);
        index(doubles, n -> n);
        index(longer, n -> longest == 3 ? EUC_THIRD_PLANE << 16 | n : gb18030Code(n));
    }

    private void index(int[] points, IntUnaryOperator code) {
        for (int n = 0; n < points.length; n++) {
            if (points[n] != NONE) {
                reversible &= !characters.get(points[n]) && points[n] < codes.length;
                characters.set(points[n]);
                if (points[n] < codes.length) {
                    codes[points[n]] = code.applyAsInt(n);
                }
            }
        }
    }

    private static int gb18030Code(int n) {
        return (0x81 + n / 12600) << 24 | ('0' + n / 1260 % 10) << 16 | (0x81 + n / 10 % 126) << 8 | ('0' + n % 10);
    }

    /** Whether no two byte sequences stand for one character, as some do in sjis and cp932. */
    boolean isReversible() {
        return reversible;
    }

    byte[] encode(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        text.codePoints().forEach(point -> {
            int code = point < codes.length ? codes[point] : gb18030Code(point - codes.length + GB18030_SUPPLEMENTARY);
            for (int shift = 24; shift >= 0; shift -= 8) {
                if (shift == 0 || code >>> shift != 0) {
                    bytes.write(code >>> shift);
                }
            }
        });
        return bytes.toByteArray();
    }

    boolean has(int point) {
        return characters.get(point);
    }

    /** The code point of each sequence that {@code hex} makes of the numbers in a range. */
    private static int[] ask(Connection connection, String charset, int from, int to, String hex) throws SQLException {
        String numbers = to <= 256
                ? "SELECT a.d * 16 + b.d AS n FROM %1$s a, %1$s b"
                : "SELECT a.d * 4096 + b.d * 256 + c.d * 16 + e.d AS n FROM %1$s a, %1$s b, %1$s c, %1$s e";
        int[] points = new int[to];
        Arrays.fill(points, NONE);
        String converted = "CONVERT(UNHEX(" + hex + ") USING " + charset + ")";
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT n, HEX(CONVERT(" + converted + " USING utf32)) FROM ("
                        + numbers.formatted(DIGITS) + ") codes WHERE n >= " + from + " AND n < " + to
                        + " AND HEX(" + converted + ") = " + hex)) {
            while (rows.next()) {
                String point = rows.getString(2);
                if (point != null && point.length() == 8 && !point.equals("0000003F")) {
                    points[rows.getInt(1)] = HexFormat.fromHexDigits(point);
                }
            }
        }
        return points;
    }

    @Override
    public String decode(byte[] data, int from, int length) {
        return convert(data, from, length, false);
    }

    @Override
    public String decodeLeniently(byte[] data, int from, int length) {
        return convert(data, from, length, true);
    }

    private String convert(byte[] data, int from, int length, boolean lenient) {
        int end = from + length;
        int ascii = from;
        while (keepsAscii && ascii < end && data[ascii] >= 0) {
            ascii++;
        }
        if (ascii == end) {
            return new String(data, from, length, ISO_8859_1);
        }
        StringBuilder text = new StringBuilder(length);
        int at = from;
        while (at < end) {
            int lead = data[at] & 0xFF;
            int point = singles[lead];
            int width = 1;
            if (point == NONE && longest > 1) {
                width = widthAt(data, at, end);
                point = at + width > end ? NONE : lookUp(new Cursor(data, at, end), width);
            }
            if (point == NONE && !lenient) {
                throw Unicode.noCharacter();
            }
            text.appendCodePoint(point == NONE ? 0xFFFD : point);
            at += point == NONE ? 1 : width;
        }
        return text.toString();
    }

    private int widthAt(byte[] data, int at, int end) {
        if (longest == 3 && (data[at] & 0xFF) == EUC_THIRD_PLANE) {
            return 3;
        }
        return longest == 4 && at + 1 < end && data[at + 1] >= '0' && data[at + 1] <= '9' ? 4 : 2;
    }

    private int lookUp(Cursor in, int width) {
        if (width < 4) {
            int code = (int) in.bigEndian(width) & 0xFFFF;
            return width == 2 ? doubles[code] : longer[code];
        }
        int first = in.u8() - 0x81;
        int second = in.u8() - '0';
        int third = in.u8() - 0x81;
        int fourth = in.u8() - '0';
        if (first < 0 || third < 0 || third > 125 || fourth < 0 || fourth > 9) {
            return NONE;
        }
        int index = ((first * 10 + second) * 126 + third) * 10 + fourth;
        if (index < GB18030_BASIC_CODES) {
            return longer[index];
        }
        int point = 0x10000 + index - GB18030_SUPPLEMENTARY;
        return Character.isSupplementaryCodePoint(point) ? point : NONE;
    }
}
