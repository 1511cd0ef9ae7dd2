package dev.tailrace.connect.internal.record;

import dev.tailrace.Change;
import java.util.List;

/** Says what records stand for a change. One thread uses it. */
public interface RecordFormat {
    List<Outgoing> encode(Change change);
}
