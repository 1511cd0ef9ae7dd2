import dev.tailrace.*;
import dev.tailrace.postgres.PostgresSource;
import java.nio.file.Path;

public class PrintOrders {
    public static void main(String[] args) throws Exception {
        var source = PostgresSource.builder(args[0]).tables("public.orders").build();
        try (var pipeline = Pipeline.builder("orders").source(source)
                .checkpoints(CheckpointStore.file(Path.of("state")))
                .sink(batch -> batch.forEach(change -> System.out.println(change)))
                .start()) {
            pipeline.await();
        }
    }
}
