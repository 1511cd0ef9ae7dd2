package dev.tailrace.examples;

import dev.tailrace.Sink;
import dev.tailrace.testkit.SinkContract;
import java.util.List;

/** The sink contract in its two methods. */
class ItemIndexContractTest extends SinkContract {
    private ItemIndex.Store store;

    @Override
    protected Sink makeSink(boolean empty) {
        if (empty) {
            store = new ItemIndex.Store();
        }
        return new ItemIndex(store);
    }

    @Override
    protected boolean changesDuringSnapshots() {
        return true;
    }

    @Override
    protected List<ItemIndex.Item> readRows() {
        return store.items();
    }
}
