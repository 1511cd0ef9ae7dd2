package dev.tailrace.debezium.internal.event;

/** Names topics as Debezium's default strategy does. */
final class Topics {
    private static final int LONGEST = 249;

    private Topics() {}

    static boolean isLegal(String name) {
        return name.equals(legal(name));
    }

    /** Each UTF-16 unit that Kafka refuses becomes an underscore. */
    static String legal(String name) {
        StringBuilder legal = new StringBuilder();
        for (int i = 0; i < Math.min(name.length(), LONGEST); i++) {
            char c = name.charAt(i);
            legal.append((c < 0x80 && Character.isLetterOrDigit(c)) || c == '.' || c == '-' ? c : '_');
        }
        return legal.toString();
    }
}
