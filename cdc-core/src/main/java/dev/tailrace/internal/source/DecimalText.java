package dev.tailrace.internal.source;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads a short decimal as a server prints it, with no string in between. */
public final class DecimalText {
    /** The most characters whose digits are sure to fit a long. */
    public static final int LONGEST = 18;

    private DecimalText() {}

    /** Takes at most {@link #LONGEST} characters. Null if one is not a digit, a point or a leading minus. */
    public static @Nullable BigDecimal parse(byte[] text, int start, int end) {
        boolean negative = start < end && text[start] == '-';
        long unscaled = 0;
        int scale = 0;
        for (int i = negative ? start + 1 : start; i < end; i++) {
            if (text[i] == '.') {
                scale = end - i - 1;
            } else if (text[i] < '0' || text[i] > '9') {
                return null;
            } else {
                unscaled = unscaled * 10 + (text[i] - '0');
            }
        }
        return BigDecimal.valueOf(negative ? -unscaled : unscaled, scale);
    }
}
