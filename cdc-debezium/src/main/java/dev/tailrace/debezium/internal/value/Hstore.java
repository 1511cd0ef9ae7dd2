package dev.tailrace.debezium.internal.value;

import com.fasterxml.jackson.core.io.JsonStringEncoder;

/** Rewrites the text of PostgreSQL's {@code hstore} as a JSON object. */
final class Hstore {
    private Hstore() {}

    static Encoding asJson(Modes modes) {
        String mark = quoted(modes.placeholder().text());
        return new Encoding(
                Encoding.text("io.debezium.data.Json", modes).shape(),
                value -> json(value.toString()),
                "{" + mark + ":" + mark + "}");
    }

    /** The server prints {@code "a"=>"b", "c"=>NULL}, with a backslash before each quote or backslash inside. */
    static String json(String text) {
        StringBuilder json = new StringBuilder("{");
        for (int at = 0; at < text.length(); at++) {
            switch (text.charAt(at)) {
                case '"' -> {
                    StringBuilder content = new StringBuilder();
                    for (at++; text.charAt(at) != '"'; at++) {
                        content.append(text.charAt(text.charAt(at) == '\\' ? ++at : at));
                    }
                    json.append(quoted(content));
                }
                case '>' -> json.append(':');
                case ',' -> json.append(',');
                case 'N' -> json.append("null");
                default -> {}
            }
        }
        return json.append('}').toString();
    }

    private static String quoted(CharSequence text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
