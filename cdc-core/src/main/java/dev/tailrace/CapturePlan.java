package dev.tailrace;

import java.time.Duration;

/**
 * The arithmetic of whether to reload tables whole or to capture their changes. Sizes are in bytes, and results are
 * rounded to the nearest.
 */
public final class CapturePlan {
    private final double bytes;
    private final double rowBytes;
    private final double bytesASecond;

    private CapturePlan(double bytes, double rowBytes, double bytesASecond) {
        this.bytes = bytes;
        this.rowBytes = rowBytes;
        this.bytesASecond = bytesASecond;
    }

    /**
     * Describes the tables by their total size and that of an average row.
     *
     * @param bytesASecond how fast rows get from the source into the target
     * @throws IllegalArgumentException if the size is negative, or the row's size or the rate is not above 0
     */
    public static CapturePlan of(long bytes, long rowBytes, long bytesASecond) {
        require(
                bytes >= 0 && rowBytes > 0 && bytesASecond > 0,
                "The size cannot be negative, and the row's size and the rate must be above 0.");
        return new CapturePlan((double) bytes, (double) rowBytes, (double) bytesASecond);
    }

    /** How many rows the tables have: their size over a row's. */
    public long rows() {
        return Math.round(bytes / rowBytes);
    }

    /** The rate in rows, not rounded. */
    public double rowsASecond() {
        return bytesASecond / rowBytes;
    }

    /** How long all rows take at that rate, in whole seconds. */
    public Duration reloadTime() {
        return Duration.ofSeconds(Math.round(bytes / bytesASecond));
    }

    /** How long these rows take at the same rate. */
    public Duration timeFor(long changedRows) {
        return Duration.ofSeconds(Math.round(counted(changedRows) * rowBytes / bytesASecond));
    }

    /**
     * How many rows can be moved in a window.
     *
     * @param headroom the share of the window that is kept in hand, from 0 to below 1
     */
    public long rowsWithin(Duration window, double headroom) {
        require(
                !window.isNegative() && headroom >= 0 && headroom < 1,
                "The window cannot be negative, and the headroom must be from 0 to below 1.");
        return Math.round(window.toMillis() / 1000.0 * (1 - headroom) * rowsASecond());
    }

    /**
     * Whether all rows are {@linkplain #rowsWithin within} the window. If so, a reload is simpler, as it keeps no
     * state.
     */
    public boolean reloadFits(Duration window, double headroom) {
        return rows() <= rowsWithin(window, headroom);
    }

    /** What a service meters that counts a row once a period. It is at most {@link #rows()}. */
    public long activeRows(long distinctRowsADay, int days) {
        return Math.min(rows(), Math.round(counted(distinctRowsADay) * counted(days)));
    }

    /** What a service meters that counts each change by its size. */
    public long changedBytes(long rowsADay, int days) {
        return Math.round(counted(rowsADay) * counted(days) * rowBytes);
    }

    /** The time between an alert on retained log and a full disk. Zero if the alert comes too late. */
    public static Duration timeAfterAlert(long spareBytes, long alertBytes, long logBytesAnHour) {
        require(logBytesAnHour > 0, "The log's rate must be above 0.");
        return Duration.ofSeconds(
                Math.round(Math.max(0, counted(spareBytes) - counted(alertBytes)) * 3600 / (double) logBytesAnHour));
    }

    private static double counted(long amount) {
        require(amount >= 0, "An amount cannot be negative.");
        return (double) amount;
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new IllegalArgumentException(rule);
        }
    }
}
