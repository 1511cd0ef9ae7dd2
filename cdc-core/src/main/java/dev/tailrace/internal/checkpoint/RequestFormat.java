package dev.tailrace.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.internal.json.JsonObject;
import dev.tailrace.internal.json.JsonText;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;

/** A request as two lines: {@code tailrace-request VERSION CRC32C}, then the JSON that the checksum covers. */
final class RequestFormat {
    private static final int VERSION = 1;
    private static final Pattern HEADER = Pattern.compile("\\uFEFF?tailrace-request (\\d{1,9}) (\\w{8})\\r?\\n");

    private RequestFormat() {}

    static String format(String pipeline, Request request) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("pipeline", pipeline);
        json.put("id", request.id());
        json.put("kind", request.kind());
        json.put(
                "tables",
                request.tables().stream().sorted().map(SchemaFormat::toJson).toList());
        String body = JsonText.of(json);
        return "tailrace-request " + VERSION + " " + checksum(body) + "\n" + body + "\n";
    }

    /**
     * Reads what was stored under this pipeline and id.
     *
     * @throws IllegalArgumentException with the reason, if it is anything else
     */
    static Request parse(String pipeline, String id, String text) {
        Matcher header = HEADER.matcher(text);
        if (!header.lookingAt()) {
            throw new IllegalArgumentException("it does not begin with a Tailrace header");
        } else if (Integer.parseInt(header.group(1)) != VERSION) {
            throw new IllegalArgumentException(
                    "it has format version " + header.group(1) + ", and this release reads version " + VERSION);
        }
        String body = text.substring(header.end()).strip();
        if (!checksum(body).equals(header.group(2))) {
            throw new IllegalArgumentException("its checksum does not match");
        }
        JsonObject json = JsonObject.parse(body);
        if (!json.string("pipeline").equals(pipeline) || !json.string("id").equals(id)) {
            throw new IllegalArgumentException("it was written under another name");
        }
        return new Request(
                id,
                Request.Kind.valueOf(json.string("kind")),
                json.list("tables", JsonObject.class).stream()
                        .map(SchemaFormat::table)
                        .collect(Collectors.toSet()));
    }

    private static String checksum(String body) {
        CRC32C sum = new CRC32C();
        sum.update(body.getBytes(UTF_8));
        return HexFormat.of().toHexDigits((int) sum.getValue());
    }
}
