package dev.tailrace.mysql.internal.value;

import static java.util.stream.Collectors.joining;

import dev.tailrace.mysql.internal.bytes.Cursor;
import java.util.Arrays;
import java.util.stream.IntStream;

/** MariaDB's INET4 and INET6, printed as the server prints them. */
public final class Addresses {
    private Addresses() {}

    public static String text(byte[] address) {
        if (address.length == 4) {
            return dotted(address, 0);
        }
        Cursor in = new Cursor(address);
        int[] groups = new int[8];
        int gap = -1;
        int gapLength = 0;
        int run = 0;
        for (int i = 0; i < groups.length; i++) {
            groups[i] = (int) in.bigEndian(2);
            run = groups[i] == 0 ? run + 1 : 0;
            if (run > gapLength) {
                gapLength = run;
                gap = i + 1 - run;
            }
        }
        if (gap == 0 && (gapLength == 6 || (gapLength == 5 && groups[5] == 0xFFFF))) {
            return (gapLength == 6 ? "::" : "::ffff:") + dotted(address, 12);
        }
        return gap < 0 ? hex(groups, 0, 8) : hex(groups, 0, gap) + "::" + hex(groups, gap + gapLength, 8);
    }

    private static String hex(int[] groups, int from, int to) {
        return Arrays.stream(groups, from, to).mapToObj(Integer::toHexString).collect(joining(":"));
    }

    private static String dotted(byte[] address, int from) {
        return IntStream.range(from, from + 4)
                .mapToObj(i -> Integer.toString(address[i] & 0xFF))
                .collect(joining("."));
    }
}
