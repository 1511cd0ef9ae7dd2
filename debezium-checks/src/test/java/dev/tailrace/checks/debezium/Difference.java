package dev.tailrace.checks.debezium;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A deliberate difference from Debezium. Its title is that of a row in docs/debezium-format.md. */
record Difference(String title, Predicate<Delta> covers) {
    private static final String SOURCE = "value/payload/source/";

    private static final Difference JSON_TEXT = new Difference(
            "JSON text", d -> d.inValue("texts", "doc|tags") && json(d.theirs()).equals(json(d.ours())));

    static final List<Difference> SHARED = List.of(
            new Difference(
                    "Clocks", d -> (d.at("value/payload/ts_.s") || (d.at(SOURCE + "ts_.s") && isRead(d))) && isNear(d)),
            new Difference(
                    "Version",
                    d -> d.at(SOURCE + "version") && d.ours().asText().equals("3.7.1.Tailrace")),
            new Difference(
                    "Context headers",
                    d -> d.at("headers/__debezium\\.context\\..*") && d.ours().isMissingNode()),
            new Difference(
                    "Snapshot markers",
                    d -> d.at(SOURCE + "snapshot")
                            && d.theirs().asText().matches("(first|last)(_in_data_collection)?")
                            && d.ours().asText().equals("true")),
            new Difference(
                    "Default of a nullable column",
                    d -> d.inSchema("orders", "note", "/default") && d.ours().isMissingNode()),
            new Difference(
                    "Null in a column with a default",
                    d -> d.inValue("orders", "note")
                            && d.theirs().asText().equals("none")
                            && d.ours().isNull()),
            new Difference(
                    "Unfit values",
                    d -> (d.inValue("unfit", "u8|grid|span")
                                    || (d.inValue("edges", "t") && d.under("time.precision.mode", "isostring")))
                            && d.ours().isNull()));

    static final List<Difference> POSTGRES = List.of(
            JSON_TEXT,
            new Difference(
                    "Clocks",
                    d -> d.at(SOURCE + "ts_.s")
                            && d.pair().theirs().at("/" + SOURCE + "txId").isNull()
                            && isNear(d)),
            new Difference(
                    "Place in PostgreSQL's log",
                    d -> (d.at(SOURCE + "lsn") && isNear(d))
                            || (d.at(SOURCE + "sequence") && json(d.ours()).size() == 2)
                            || (d.at(SOURCE + "txId") && isRead(d) && d.ours().isNull())),
            new Difference(
                    "Choice of key",
                    d -> d.pair().table().matches("by_index|full_index")
                            && d.under("message.key.columns", "")
                            && d.at("key.*")),
            new Difference(
                    "Unchanged large values",
                    d -> d.inValue("toasted", "f8|bytes|blobs")
                            && d.theirs().isNull()
                            && !d.ours().isNull()),
            new Difference(
                    "Unknown types",
                    d -> d.pair().table().equals("rare")
                            && d.at(".*/\\.?(both_parts|ranges|lsn)")
                            && d.theirs().isMissingNode()),
            new Difference("Arrays of enums", d -> d.inSchema("lists", "feelings", "/items/optional")),
            new Difference(
                    "Negative scale",
                    d -> d.inSchema("numbers", "hundreds", "/parameters/scale")
                            || (d.inValue("numbers", "hundreds")
                                    && d.ours().asText().matches("DA==|/nlh|1200|-9999900|0"))));

    static final List<Difference> MARIADB = List.of(
            new Difference(
                    "Place in MySQL's log",
                    d -> (d.at(SOURCE + "(pos|row|server_id)") && d.ours().isIntegralNumber())
                            || (d.at(SOURCE + "thread") && d.ours().isNull())),
            new Difference(
                    "A quote in a default",
                    d -> d.theirs().asText().equals("it''s")
                            && d.ours().asText().equals("it's")),
            new Difference(
                    "Early years",
                    d -> (d.inValue("edges", "day|dt|y") && d.id() % 100 == 3)
                            || (d.inValue("edges", "dt6") && d.id() == 2 && isRead(d))),
            new Difference(
                    "Digits in a snapshot",
                    d -> isRead(d)
                            && ((d.inValue("numbers", "f4") && d.ours().asText().equals("1.2345678"))
                                    || (d.inValue("times", "ts3")
                                            && Instant.parse(d.theirs().asText())
                                                    .equals(Instant.parse(
                                                            d.ours().asText()))))));

    static final List<Difference> MYSQL = Stream.concat(
                    MARIADB.stream(),
                    Stream.of(
                            JSON_TEXT,
                            new Difference(
                                    "Clocks", d -> d.pair().op().equals("t") && d.at(SOURCE + "ts_.s") && isNear(d))))
            .toList();

    private static boolean isRead(Delta delta) {
        return delta.pair().op().equals("r");
    }

    /** A number of the same unit. */
    private static boolean isNear(Delta delta) {
        return delta.ours().isIntegralNumber()
                && Math.abs(delta.ours().asDouble() / delta.theirs().asDouble() - 1) < 0.5;
    }

    private static JsonNode json(JsonNode text) {
        return Comparison.parse(text.asText());
    }
}
