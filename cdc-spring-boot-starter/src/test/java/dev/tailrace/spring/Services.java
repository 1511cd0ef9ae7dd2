package dev.tailrace.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tailrace.Pipeline;
import dev.tailrace.spring.internal.TailraceAutoConfiguration;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

/** Runs real applications from YAML, keeps their log, and closes them after the test. */
public final class Services implements BeforeEachCallback, AfterEachCallback {
    private final List<ConfigurableApplicationContext> contexts = new ArrayList<>();
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private PrintStream standardError;

    @ImportAutoConfiguration(TailraceAutoConfiguration.class)
    static class TailraceAlone {}

    @EnableAutoConfiguration
    static class Everything {}

    @Override
    public void beforeEach(ExtensionContext test) {
        standardError = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
    }

    @Override
    public void afterEach(ExtensionContext test) {
        contexts.forEach(ConfigurableApplicationContext::close);
        System.setErr(standardError);
    }

    /** With no auto-configuration but Tailrace's, which is quicker. */
    public Service small(String yaml) {
        return new Service(TailraceAlone.class, yaml);
    }

    public Service whole(String yaml) {
        return new Service(Everything.class, yaml);
    }

    public String log() {
        return log.toString(UTF_8);
    }

    public static void awaitCaughtUp(ConfigurableApplicationContext context) throws InterruptedException {
        for (Pipeline pipeline : context.getBeansOfType(Pipeline.class).values()) {
            assertThat(pipeline.awaitCaughtUp(Duration.ofMinutes(1))).isTrue();
        }
    }

    public static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(5);
        }
    }

    public final class Service {
        private final SpringApplication application;
        private final StandardEnvironment environment = new StandardEnvironment();
        private final Map<String, Object> variables = new LinkedHashMap<>();

        private Service(Class<?> configuration, String yaml) {
            application = new SpringApplication(configuration);
            application.setBannerMode(Banner.Mode.OFF);
            application.setLogStartupInfo(false);
            application.setRegisterShutdownHook(false);
            application.setEnvironment(environment);
            try {
                new YamlPropertySourceLoader()
                        .load("yaml", new ByteArrayResource(yaml.getBytes(UTF_8), "application.yaml"))
                        .forEach(environment.getPropertySources()::addLast);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        public Service variable(String name, String value) {
            variables.put(name, value);
            return this;
        }

        public Service systemProperty(String key, String value) {
            String name = StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME;
            environment.getPropertySources().replace(name, new MapPropertySource(name, Map.of(key, value)));
            return this;
        }

        @SuppressWarnings("unchecked")
        public Service bean(String name, Object bean) {
            return with(context -> context.registerBean(name, (Class<Object>) bean.getClass(), () -> bean));
        }

        public Service bean(Class<?> type) {
            return with(context -> context.registerBean(type));
        }

        public Service with(Consumer<GenericApplicationContext> step) {
            application.addInitializers(context -> step.accept((GenericApplicationContext) context));
            return this;
        }

        public ConfigurableApplicationContext start() {
            String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
            environment.getPropertySources().replace(name, new SystemEnvironmentPropertySource(name, variables));
            ConfigurableApplicationContext context = application.run();
            contexts.add(context);
            return context;
        }

        /** What the user reads when the application does not start, with every exception's message after it. */
        public String failure() {
            log.reset();
            Throwable failure = catchThrowable(this::start);
            assertThat(failure).as("the start's failure").isNotNull();
            assertThat(log()).contains("APPLICATION FAILED TO START");
            StringBuilder text = new StringBuilder(log());
            for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                text.append(cause).append('\n');
            }
            return text.toString();
        }
    }
}
