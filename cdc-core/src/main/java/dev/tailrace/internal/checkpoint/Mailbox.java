package dev.tailrace.internal.checkpoint;

import java.util.List;

/** Keeps requests beside a checkpoint, with no lease. Any thread may call it. */
public interface Mailbox {
    /** Returns once the request is as durable as a checkpoint would be. */
    void post(String pipeline, Request request);

    /** Oldest first. A running pipeline asks once a second. */
    List<Request> requests(String pipeline);

    /** Called once a saved checkpoint shows the request's effect. One that is already gone is no error. */
    void remove(String pipeline, Request request);
}
