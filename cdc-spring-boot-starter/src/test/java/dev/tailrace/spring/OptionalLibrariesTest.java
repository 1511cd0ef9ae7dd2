package dev.tailrace.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Pipeline;
import dev.tailrace.testkit.CdcDatabase;
import dev.tailrace.testkit.TestDatabase;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

class OptionalLibrariesTest {
    private static final String OPTIONAL =
            ".*(micrometer-core|spring-(jdbc|tx|boot-(health|jdbc|sql|transaction|persistence)))-[\\d.]+jar";

    record Order(long id) {}

    @EnableAutoConfiguration
    public static class Bare {
        @TailraceListener
        void on(Order order) {
            System.out.println("heard " + order);
        }

        public static void main(String[] args) throws InterruptedException {
            try (ConfigurableApplicationContext context = SpringApplication.run(Bare.class, args)) {
                context.getBean(Pipeline.class).awaitCaughtUp(Duration.ofMinutes(1));
                System.out.println("meters " + context.containsBean("tailraceMeters"));
            }
        }
    }

    @Test
    void aServiceRunsWithoutHealthMicrometerAndSpringJdbc(
            @CdcDatabase(CdcDatabase.Engine.POSTGRESQL) TestDatabase shop, @TempDir Path state) throws Exception {
        shop.execute("CREATE TABLE orders (id bigint PRIMARY KEY); INSERT INTO orders VALUES (7)");
        Process service = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                .filter(entry -> !entry.matches(OPTIONAL))
                                .collect(joining(File.pathSeparator)),
                        Bare.class.getName(),
                        "--spring.datasource.url=" + shop.url(),
                        "--tailrace.pipelines.shop.source.tables=orders",
                        "--tailrace.pipelines.shop.checkpoints.folder=" + state)
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(new String(service.getInputStream().readAllBytes(), UTF_8))
                    .contains("heard Order[id=7]", "meters false");
            assertThat(service.waitFor()).isZero();
        } finally {
            service.destroyForcibly();
        }
    }
}
