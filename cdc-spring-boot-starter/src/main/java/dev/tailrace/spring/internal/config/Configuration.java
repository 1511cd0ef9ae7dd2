package dev.tailrace.spring.internal.config;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Pipeline;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** What the environment has under {@code tailrace}. An unknown key is an error, and no error quotes a value. */
public final class Configuration {
    private final Environment environment;
    private final TailraceProperties properties;
    private final Map<String, ConfigurationPropertyName> prefixes = new TreeMap<>();

    public Configuration(Environment environment) {
        this.environment = environment;
        Spellings spellings = new Spellings();
        this.properties = explained(() -> Binders.of(
                        ConfigurationPropertySources.get(environment),
                        new PropertySourcesPlaceholdersResolver(environment))
                .bindOrCreate(
                        TailraceProperties.PREFIX,
                        Bindable.of(TailraceProperties.class),
                        new NoUnboundElementsBindHandler(spellings, new UnboundElementsSourceFilter())));
        spellings.chosen.values().forEach(prefix -> prefixes.put(Spellings.typed(prefix), prefix));
        pipelines().forEach(name -> new Keys(TailraceProperties.PREFIX).set("pipelines", name, Pipeline::builder));
        explained(() -> {
            Variables.requireAllRead(environment, prefixes.values());
            return this;
        });
    }

    public Set<String> pipelines() {
        return Collections.unmodifiableSet(prefixes.keySet());
    }

    public boolean isEnabled() {
        return properties.enabled();
    }

    public boolean isEnabled(String pipeline) {
        return isEnabled()
                && requireNonNull(properties.pipelines().get(pipeline)).enabled();
    }

    /** The sink beans that any pipeline names, even one that is off. */
    public List<String> namedSinks() {
        return properties.pipelines().values().stream()
                .flatMap(pipeline -> Objects.requireNonNullElse(pipeline.sinks(), List.<String>of()).stream())
                .map(String::strip)
                .toList();
    }

    /** Refuses a placeholder with no value, which Spring would otherwise hand on as the password or the hash's secret. */
    public PipelineProperties of(String pipeline) {
        Binder strict = Binders.of(
                ConfigurationPropertySources.get(environment),
                value -> value instanceof String text ? environment.resolveRequiredPlaceholders(text) : value);
        // Under a pipeline's name, unlike under the root, a system property can only be meant as a key.
        BindHandler known = new NoUnboundElementsBindHandler(
                BindHandler.DEFAULT,
                source -> !(source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource));
        return explained(
                () -> strict.bind(requireNonNull(prefixes.get(pipeline)), Bindable.of(PipelineProperties.class), known)
                        .get());
    }

    private static <T> T explained(Supplier<T> binding) {
        try {
            return binding.get();
        } catch (BindException e) {
            throw BindingErrors.explain(e);
        }
    }

    /** Spring takes {@code order-events} in a file and {@code ORDEREVENTS} in a variable for two entries of the same keys. */
    private static final class Spellings extends AbstractBindHandler {
        private final Map<ConfigurationPropertyName, ConfigurationPropertyName> chosen = new HashMap<>();

        @Override
        public Object onSuccess(
                ConfigurationPropertyName prefix, Bindable<?> target, BindContext context, Object result) {
            if (result instanceof PipelineProperties) {
                chosen.merge(prefix, prefix, Spellings::choose);
            }
            return result;
        }

        static String typed(ConfigurationPropertyName prefix) {
            return prefix.getLastElement(Form.ORIGINAL);
        }

        private static ConfigurationPropertyName choose(
                ConfigurationPropertyName one, ConfigurationPropertyName other) {
            String plain = one.getLastElement(Form.UNIFORM);
            if (typed(one).equals(plain) || typed(one).equals(typed(other))) {
                return other;
            } else if (typed(other).equals(plain)) {
                return one;
            }
            throw Keys.error(
                    "Spring cannot tell the pipelines " + typed(one) + " and " + typed(other) + " apart.",
                    "spell the name in one way, or let two names differ in a letter or digit.");
        }
    }
}
