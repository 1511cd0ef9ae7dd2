package dev.tailrace.internal.checkpoint;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Requests that last as long as this object. */
public class MemoryMailbox implements Mailbox {
    private final Map<String, List<Request>> byPipeline = new ConcurrentHashMap<>();

    @Override
    public void post(String pipeline, Request request) {
        of(pipeline).add(request);
    }

    @Override
    public List<Request> requests(String pipeline) {
        return List.copyOf(of(pipeline));
    }

    @Override
    public void remove(String pipeline, Request request) {
        of(pipeline).remove(request);
    }

    private List<Request> of(String pipeline) {
        return byPipeline.computeIfAbsent(pipeline, unused -> new CopyOnWriteArrayList<>());
    }
}
