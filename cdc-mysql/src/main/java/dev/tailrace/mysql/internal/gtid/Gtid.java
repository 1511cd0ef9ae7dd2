package dev.tailrace.mysql.internal.gtid;

/**
 * One transaction's global id.
 *
 * @param origin {@code uuid} or {@code uuid:tag} on MySQL, and {@code domain-server} on MariaDB
 */
public record Gtid(String origin, long number) {
    static boolean isMariaDb(String origin) {
        return origin.length() < 36;
    }

    @Override
    public String toString() {
        return origin + (isMariaDb(origin) ? '-' : ':') + Long.toUnsignedString(number);
    }
}
