package dev.tailrace.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.TableId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class TableMapTest {
    @Property(seed = "6", tries = 10)
    void isAMapThatKnowsWhatChangedSinceAnyEarlierOne(@ForAll long seed) {
        Random random = new Random(seed);
        Map<TableId, Integer> model = new HashMap<>();
        TableMap<Integer> map = TableMap.copyOf(model);
        for (int round = 0; round < 10; round++) {
            Map<TableId, Integer> before = Map.copyOf(model);
            TableMap<Integer> earlier = map;
            Set<TableId> touched = new HashSet<>();
            for (int edits = random.nextInt(1000); edits > 0; edits--) {
                TableId table = new TableId("s", "t" + random.nextInt(2000));
                int value = random.nextInt(3);
                map = value == 0 ? map.without(table) : map.with(table, value);
                model.compute(table, (same, was) -> value == 0 ? null : value);
                touched.add(table);
            }
            touched.removeIf(table -> Objects.equals(before.get(table), model.get(table)));
            assertThat(map).isEqualTo(model);
            assertThat(new HashMap<>(earlier)).isEqualTo(before);
            assertThat(map.changedSince(earlier)).isEqualTo(touched);
            assertThat(map.changedSince(TableMap.copyOf(before))).isEqualTo(touched);
        }
    }
}
