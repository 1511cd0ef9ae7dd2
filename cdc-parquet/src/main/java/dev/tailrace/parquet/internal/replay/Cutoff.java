package dev.tailrace.parquet.internal.replay;

import dev.tailrace.Change;
import dev.tailrace.TableId;
import dev.tailrace.internal.change.MessageTable;
import dev.tailrace.parquet.internal.file.FileReader;
import dev.tailrace.parquet.internal.file.Landed;
import dev.tailrace.parquet.internal.manifest.DataFile;
import dev.tailrace.parquet.internal.manifest.Event;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the sequence number of the first change that lies past a limit. */
record Cutoff(LandingFiles landing, List<DataFile> files, Until until) {
    /**
     * The log decides. A snapshot has the time of its landing, which in a backlog is later than the commits that follow
     * it, so it is the end only if none of those is wanted.
     */
    long among(Collection<Event> events) throws IOException {
        long logged = firstPast(events.stream().filter(Cutoff::isLogged).toList(), 0);
        for (DataFile file : files) {
            DataFile.Logged span = file.logged();
            if (file.firstSequence() < logged
                    && span != null
                    && until.isPassedBy(span.highestKey().position(), span.latestCommit())) {
                logged = firstPast(file, logged);
            }
        }
        long first = firstPast(events, 0);
        return first < logged ? Math.min(logged, firstPast(events, lastLogged(events, first, logged))) : logged;
    }

    private static boolean isLogged(Event event) {
        return event.transactionId() != null;
    }

    /** A message outside any transaction has the time of its reading, so the commits around it decide. */
    private static Instant deciding(TableId table, @Nullable String transactionId, Instant time) {
        return MessageTable.isNonTransactional(table, transactionId) ? Instant.MIN : time;
    }

    private long firstPast(Collection<Event> events, long from) {
        return events.stream()
                .filter(event -> event.sequence() >= from)
                .filter(event -> until.isPassedBy(
                        TableHistory.placeOf(event), deciding(event.table(), event.transactionId(), event.time())))
                .mapToLong(Event::sequence)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private long firstPast(DataFile file, long atMost) throws IOException {
        long[] first = {atMost};
        readLogged(file, atMost, (sequence, change, time) -> {
            boolean past = until.isPassedBy(change.position(), deciding(change.table(), change.transactionId(), time));
            first[0] = past ? sequence : atMost;
            return !past;
        });
        return first[0];
    }

    /** The last logged change between two sequence numbers, or else the lower of the two. */
    private long lastLogged(Collection<Event> events, long from, long end) throws IOException {
        long[] last = {
            events.stream()
                    .filter(event -> isLogged(event) && event.sequence() < end)
                    .mapToLong(Event::sequence)
                    .reduce(from, Math::max)
        };
        List<DataFile> latestFirst = files.stream()
                .filter(file -> file.logged() != null && file.firstSequence() < end)
                .sorted(Comparator.comparingLong(DataFile::lastSequence).reversed())
                .toList();
        for (DataFile file : latestFirst) {
            if (file.lastSequence() > last[0]) {
                readLogged(file, end, (sequence, change, time) -> {
                    last[0] = Math.max(last[0], sequence);
                    return true;
                });
            }
        }
        return last[0];
    }

    @FunctionalInterface
    private interface Look {
        /** Returns whether to read on. */
        boolean at(long sequence, Change change, Instant commitTime);
    }

    private void readLogged(DataFile file, long end, Look look) throws IOException {
        for (FileReader reader = landing.open(file); reader.hasNextGroup(); ) {
            FileReader.Rows group = landing.nextGroup(reader, file);
            for (Landed landed; (landed = group.next()) != null; ) {
                Instant time = landed.change().commitTime();
                if (landed.sequence() >= end || (time != null && !look.at(landed.sequence(), landed.change(), time))) {
                    return;
                }
            }
        }
    }
}
