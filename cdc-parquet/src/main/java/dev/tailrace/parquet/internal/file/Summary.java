package dev.tailrace.parquet.internal.file;

import static dev.tailrace.internal.change.OrderKeys.isAbove;
import static java.util.Objects.requireNonNull;

import dev.tailrace.Change;
import dev.tailrace.TableId;
import dev.tailrace.parquet.internal.manifest.DataFile;
import dev.tailrace.parquet.internal.manifest.Names;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** What the manifest says of a file's changes. */
final class Summary {
    private long changes;
    private long firstSequence;
    private long lastSequence;
    private @Nullable Change highest;
    private @Nullable Change lowestLogged;
    private @Nullable Change highestLogged;
    private Instant latestCommit = Instant.MIN;
    private boolean repeats;

    void add(long sequence, Change change) {
        if (changes++ == 0) {
            firstSequence = sequence;
        }
        lastSequence = sequence;
        Instant committed = change.commitTime();
        if (committed == null) {
            highest = isAbove(change, highest) ? change : highest;
            return;
        } else if (isAbove(change, highestLogged)) {
            highestLogged = change;
        } else {
            repeats = true;
        }
        if (lowestLogged == null || (repeats && isAbove(lowestLogged, change))) {
            lowestLogged = change;
        }
        latestCommit = committed.isAfter(latestCommit) ? committed : latestCommit;
    }

    DataFile of(TableId table, String schemaId, LocalDate date, long bytes, int footerBytes, long footerChecksum) {
        Change top = highestLogged != null && isAbove(highestLogged, highest) ? highestLogged : highest;
        return new DataFile(
                Names.data(table, date, firstSequence),
                table,
                schemaId,
                date,
                bytes,
                changes,
                firstSequence,
                lastSequence,
                footerBytes,
                footerChecksum,
                requireNonNull(top).order(),
                lowestLogged == null || highestLogged == null
                        ? null
                        : new DataFile.Logged(lowestLogged.order(), highestLogged.order(), latestCommit, repeats));
    }
}
