package dev.tailrace.cli.command;

import dev.tailrace.TailraceException;
import dev.tailrace.cli.console.Console;
import dev.tailrace.cli.database.SourceMeter;
import dev.tailrace.cli.plan.Amounts;
import dev.tailrace.cli.plan.PlanText;
import java.sql.SQLException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(
        name = "plan",
        sortOptions = false,
        abbreviateSynopsis = true,
        defaultValueProvider = PlanCommand.SourceIsOptional.class,
        description =
                "Say whether to reload tables or to capture their changes, with the arithmetic. What is not given is"
                        + " measured from --source. Here KB, MB and GB step by 1,024.")
final class PlanCommand implements Callable<Integer> {
    @Option(
            names = "--size",
            order = 0,
            paramLabel = "SIZE",
            converter = ByteSize.Binary.class,
            description = "Of all the tables.")
    @Nullable
    Long size;

    @Option(
            names = "--row-size",
            order = 0,
            paramLabel = "SIZE",
            converter = ByteSize.Binary.class,
            description = "Of an average row.")
    @Nullable
    Long rowSize;

    @Option(
            names = "--rate",
            order = 0,
            paramLabel = "SIZE/s",
            converter = BytesASecond.class,
            description = "How fast rows get from source to target, such as 15MB/s.")
    @Nullable
    Long rate;

    @Option(
            names = "--window",
            order = 0,
            paramLabel = "TIME",
            converter = TimeSpan.class,
            description = "How long a load may take.")
    @Nullable
    Duration window;

    @Option(
            names = "--headroom",
            order = 0,
            paramLabel = "SHARE",
            converter = Amounts.Share.class,
            description = "How much of the window to keep in hand. Default: 25%%")
    double headroom = 0.25;

    @Option(
            names = "--changed-rows",
            order = 0,
            paramLabel = "N",
            converter = Amounts.Count.class,
            description = "Distinct rows that change in a day, such as 2M.")
    @Nullable
    Long changedRows;

    @Option(
            names = "--days",
            order = 0,
            paramLabel = "N",
            description = "In a billing period. Default: ${DEFAULT-VALUE}")
    int days = 30;

    @Option(
            names = "--price-per-million-rows",
            order = 0,
            paramLabel = "PRICE",
            converter = Amounts.Price.class,
            description = "Of a service that meters active rows.")
    @Nullable
    Double priceAMillionRows;

    @Option(
            names = "--price-per-gb",
            order = 0,
            paramLabel = "PRICE",
            converter = Amounts.Price.class,
            description = "Of a service that meters bytes.")
    @Nullable
    Double priceAGigabyte;

    @Option(
            names = {"--disk-budget", "--spare-disk"},
            order = 0,
            paramLabel = "SIZE",
            converter = ByteSize.Binary.class,
            description = "The room for retained log on the source.")
    @Nullable
    Long spareDisk;

    @Option(
            names = "--log-rate",
            order = 0,
            paramLabel = "SIZE/h",
            converter = BytesAnHour.class,
            description = "How much log the source writes, such as 4GB/h.")
    @Nullable
    Long logRate;

    @Option(
            names = {"--max-retained", "--alert-at"},
            order = 0,
            paramLabel = "SIZE",
            converter = ByteSize.Binary.class,
            description = "The retained log at which you are alerted.")
    long alertAt;

    @Option(
            names = "--measure-for",
            order = 0,
            paramLabel = "TIME",
            converter = TimeSpan.class,
            description = "How long to count changes and log on --source. Default: 10s")
    Duration measureFor = Duration.ofSeconds(10);

    @Mixin
    final PipelineOptions options = new PipelineOptions();

    private final Console console;

    PlanCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (days < 1) {
            throw options.badUsage("Invalid value for option '--days': it must be 1 or more.");
        } else if (!options.source.isEmpty()) {
            measure();
        }
        if (size == null || rowSize == null || rate == null) {
            throw options.badUsage("Give --size, --row-size and --rate, or --source and --table to measure them.");
        } else if (changedRows == null && (priceAMillionRows != null || priceAGigabyte != null)) {
            throw options.badUsage("Prices need --changed-rows.");
        }
        PlanText text = new PlanText(size, rowSize, rate);
        text.time(changedRows);
        if (changedRows != null) {
            text.metering(changedRows, days, priceAMillionRows, priceAGigabyte);
        }
        if (spareDisk != null && logRate != null) {
            text.disk(spareDisk, alertAt, logRate);
        } else if (spareDisk != null || alertAt > 0) {
            console.say("The hours until the disk is full need both --disk-budget and --log-rate.");
        }
        text.verdict(window, headroom, changedRows);
        console.print(text.toString());
        return CdcCommand.SUCCESS;
    }

    private void measure() throws InterruptedException {
        if (!options.engine.messages.isEmpty()) {
            throw options.badUsage(
                    "--messages is not for plan: only capture can bring them, so there is no choice to make.");
        }
        try (SourceMeter meter =
                new SourceMeter(options.source, options.pipeline().admin().tables())) {
            if (size == null || rowSize == null || rate == null) {
                SourceMeter.Sizes measured = meter.sizes();
                console.say("Measured " + PlanText.bytes(measured.bytes()) + " in rows of "
                        + PlanText.bytes(measured.rowBytes()) + ", read at "
                        + PlanText.bytes(measured.bytesASecond())
                        + "/s by one connection. If the target is slower, give --rate.");
                size = size == null ? measured.bytes() : size;
                rowSize = rowSize == null ? measured.rowBytes() : rowSize;
                rate = rate == null ? measured.bytesASecond() : rate;
            }
            if (changedRows == null || (logRate == null && spareDisk != null)) {
                measureTraffic(meter);
            }
        } catch (SQLException e) {
            throw new TailraceException(
                    "Cannot measure the source: " + e.getMessage()
                            + "\nFix: give --size, --row-size and --rate in place of --source.",
                    e);
        }
    }

    private void measureTraffic(SourceMeter meter) throws InterruptedException {
        SourceMeter.Counters before = meter.counters();
        long start = System.nanoTime();
        if (before.changedRows().isPresent() || before.logBytes().isPresent()) {
            console.say(
                    "Counting changes and log. For a whole day's load, give --changed-rows and --log-rate, or a longer --measure-for.");
            Thread.sleep(measureFor.toMillis());
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        SourceMeter.Counters after = meter.counters();
        if (changedRows == null) {
            changedRows = growth(before.changedRows(), after.changedRows(), 86_400 / seconds, "--changed-rows");
        }
        if (logRate == null && spareDisk != null) {
            logRate = growth(before.logBytes(), after.logBytes(), 3_600 / seconds, "--log-rate");
        }
    }

    /** A counter falls when it is reset, or when old log files go. */
    private @Nullable Long growth(OptionalLong before, OptionalLong after, double scale, String option) {
        if (before.isEmpty() || after.isEmpty() || after.getAsLong() < before.getAsLong()) {
            console.say("The source does not tell " + option + ". Give it yourself.");
            return null;
        }
        return Math.round((double) (after.getAsLong() - before.getAsLong()) * scale);
    }

    /** A size over a time, such as {@code 15MB/s} or {@code 4 GB per hour}. A size alone is for the usual time. */
    private static long perTime(String text, Duration usual) {
        String[] parts = text.split("(?i)/|\\s+(?:per|an?)\\s+", 2);
        if (parts[0].matches("(?s).*\\d\\s*[KMGT]b(it)?\\s*") || text.matches("(?is).*bps\\s*")) {
            throw new TypeConversionException("'" + text + "' may mean bits. Write bytes, as in 15MB/s.");
        }
        Duration time = parts.length == 1
                ? usual
                : new TimeSpan().convert(parts[1].strip().matches("[\\d.].*") ? parts[1] : "1" + parts[1]);
        return Math.max(
                1,
                Math.round((double) new ByteSize.Binary().convert(parts[0])
                        * (double) usual.toMillis()
                        / (double) time.toMillis()));
    }

    static final class BytesASecond implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return perTime(text, Duration.ofSeconds(1));
        }
    }

    static final class BytesAnHour implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return perTime(text, Duration.ofHours(1));
        }
    }

    /** An option with a default is not required. */
    static final class SourceIsOptional implements IDefaultValueProvider {
        @Override
        public @Nullable String defaultValue(ArgSpec argument) {
            return argument instanceof OptionSpec option && option.longestName().equals("--source") ? "" : null;
        }
    }
}
