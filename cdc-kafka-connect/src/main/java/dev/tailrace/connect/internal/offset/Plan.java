package dev.tailrace.connect.internal.offset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.TableId;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/**
 * How a connector's tables are split into shares, each a pipeline with its own place in the log. It is stored before
 * anything is made on the source and never changes, so no table ever moves to another place in the log.
 *
 * @param id random, so that connectors of one name in two clusters never share a slot
 * @param seed of the hash that gives each table its share
 */
public record Plan(String name, String id, int shares, int seed) {
    public static final int MOST_SHARES = 64;

    static final Map<String, String> PARTITION = OffsetEntry.partition("plan");
    private static final Pattern MARK = Pattern.compile("pipelines/([\\w-]+)/([\\w-]+)/([1-9]\\d?)");
    private static final int LONGEST_NAME = 26;
    private static final int MOST_SEEDS = 10_000;
    private static final int MOST_HASHES = 2_000_000;

    /** With the seed that spreads these tables most evenly. */
    public static Plan create(String connector, int shares, List<TableId> tables) {
        String plain = connector.replaceAll("\\W", "_");
        String name = plain.isEmpty() ? "connect" : plain.substring(0, Math.min(plain.length(), LONGEST_NAME));
        int[] digests = tables.stream().mapToInt(Plan::digest).toArray();
        int best = 0;
        long leastSpread = Long.MAX_VALUE;
        for (int seed = 0; seed < Math.min(MOST_SEEDS, MOST_HASHES / (digests.length + 1)); seed++) {
            int[] counts = new int[shares];
            long spread = 0;
            for (int digest : digests) {
                spread += counts[shareOf(digest, seed, shares)]++;
            }
            if (spread < leastSpread) {
                leastSpread = spread;
                best = seed;
            }
        }
        return new Plan(name, UUID.randomUUID().toString(), shares, best);
    }

    public static Optional<Plan> read(OffsetStorageReader offsets) {
        return Optional.ofNullable(offsets.offset(PARTITION)).map(Plan::parse);
    }

    static Plan parse(Map<String, ?> offset) {
        OffsetEntry.requireVersion(offset);
        long shares = OffsetEntry.number(offset, "shares");
        if (shares < 1 || shares > MOST_SHARES) {
            throw OffsetEntry.damaged("the plan has " + shares + " shares");
        }
        long seed = OffsetEntry.number(offset, "seed");
        return new Plan(OffsetEntry.text(offset, "name"), OffsetEntry.text(offset, "id"), (int) shares, (int) seed);
    }

    /** The plan that a mark names, good for all but {@link #shareOf}. */
    static Optional<Plan> ofMark(String path) {
        Matcher mark = MARK.matcher(path);
        return mark.matches()
                ? Optional.of(new Plan(mark.group(1), mark.group(2), Integer.parseInt(mark.group(3)), 0))
                : Optional.empty();
    }

    public List<OffsetEntry> entries() {
        return List.of(
                new OffsetEntry(mark(), Map.of("version", OffsetEntry.VERSION)),
                new OffsetEntry(
                        PARTITION,
                        Map.of(
                                "version",
                                OffsetEntry.VERSION,
                                "name",
                                name,
                                "id",
                                id,
                                "shares",
                                shares,
                                "seed",
                                seed)));
    }

    public boolean isMarkedIn(OffsetStorageReader offsets) {
        return offsets.offset(mark()) != null;
    }

    /** A reset of the offsets shows the connector only their partitions, so one of those names what is to be dropped. */
    private Map<String, String> mark() {
        return OffsetEntry.partition("pipelines/" + name + "/" + id + "/" + shares);
    }

    public int shareOf(TableId table) {
        return shareOf(digest(table), seed, shares);
    }

    /** The state of a share that has never run. Its name and id give the names of what it makes on the source. */
    public PipelineState unborn(int share) {
        return PipelineState.unborn(shares == 1 ? name : name + "_" + share, id + "-" + share);
    }

    private static int digest(TableId table) {
        CRC32C crc = new CRC32C();
        crc.update((table.schema() + "\0" + table.name()).getBytes(UTF_8));
        return (int) crc.getValue();
    }

    // Stored plans depend on these numbers.
    private static int shareOf(int digest, int seed, int shares) {
        long mixed = (((long) seed << 32) | Integer.toUnsignedLong(digest)) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L;
        return (int) ((mixed >>> 33) % shares);
    }
}
