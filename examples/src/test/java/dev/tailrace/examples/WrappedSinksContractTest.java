package dev.tailrace.examples;

import dev.tailrace.Acknowledgement;
import dev.tailrace.Batch;
import dev.tailrace.Sink;
import dev.tailrace.Sinks;
import dev.tailrace.testkit.SinkContract;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.TestFactory;

/** A sink that is right stays so behind a buffer and behind each of {@link Sinks}. */
class WrappedSinksContractTest {
    @TestFactory
    Stream<DynamicContainer> wrappers() {
        return Stream.of(
                contract("acknowledging later", store -> new Buffered(new ItemIndex(store))),
                contract(
                        "filter and map",
                        store -> Sinks.filter(
                                change -> true, Sinks.map(row -> row, new Buffered(new ItemIndex(store))))),
                contract(
                        "route",
                        store -> Sinks.route()
                                .table("items", new Buffered(new ItemIndex(store)))
                                .build()),
                contract("parallel", store -> Sinks.parallel(3, () -> new ItemIndex(store))),
                contract("dead letters", store -> Sinks.deadLetters(new ItemIndex(store), (change, cause) -> {})));
    }

    private static DynamicContainer contract(String name, Function<ItemIndex.Store, Sink> wrap) {
        return DynamicContainer.dynamicContainer(
                name,
                new SinkContract() {
                    private ItemIndex.Store store;

                    @Override
                    protected Sink makeSink(boolean empty) {
                        store = empty ? new ItemIndex.Store() : store;
                        return wrap.apply(store);
                    }

                    @Override
                    protected boolean changesDuringSnapshots() {
                        return true;
                    }

                    @Override
                    protected List<ItemIndex.Item> readRows() {
                        return store.items();
                    }

                    @Override
                    protected int histories() {
                        return 5;
                    }
                }.endsWithTheSourcesRows());
    }

    /** Writes three batches at a time, and loses what it holds when it is closed. */
    private static final class Buffered implements Sink {
        private final ItemIndex index;
        private final List<Map.Entry<Batch, Acknowledgement>> held = new ArrayList<>();

        Buffered(ItemIndex index) {
            this.index = index;
        }

        @Override
        public void write(Batch batch) {
            held.add(Map.entry(batch, batch.acknowledgeLater()));
            if (held.size() == 3) {
                flush();
            }
        }

        @Override
        public void flush() {
            held.forEach(each -> index.write(each.getKey()));
            held.forEach(each -> each.getValue().durable());
            held.clear();
        }
    }
}
