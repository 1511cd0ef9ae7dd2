package dev.tailrace.spring.internal.config;

import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Finds the pipelines' environment variables that Spring would ignore. One of them may be meant to exclude a column. */
final class Variables extends AbstractBindHandler {
    private static final String PREFIX = "TAILRACE_PIPELINES_";

    private final Set<String> unread;

    private Variables(Set<String> unread) {
        this.unread = unread;
    }

    static void requireAllRead(Environment environment, Collection<ConfigurationPropertyName> pipelines) {
        List<ConfigurationPropertySource> sources = new ArrayList<>();
        ConfigurationPropertySources.get(environment).forEach(sources::add);
        for (ConfigurationPropertySource source : sources) {
            if (source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource variables) {
                Variables reading = new Variables(Stream.of(variables.getPropertyNames())
                        .map(name -> name.toUpperCase(Locale.ROOT))
                        .filter(name -> name.startsWith(PREFIX))
                        .collect(toCollection(TreeSet::new)));
                // First in line, since a variable that another source overrides is no mistake.
                Binder binder = Binders.of(
                        Stream.concat(Stream.of(source), sources.stream()).toList(),
                        new PropertySourcesPlaceholdersResolver(environment));
                reading.read(binder, pipelines);
            }
        }
    }

    private void read(Binder binder, Collection<ConfigurationPropertyName> pipelines) {
        for (ConfigurationPropertyName pipeline : pipelines) {
            if (!unread.isEmpty()) {
                binder.bind(pipeline, Bindable.of(PipelineProperties.class), this);
            }
        }
        if (!unread.isEmpty()) {
            throw Keys.error(
                    "These variables set no key of a pipeline: " + String.join(", ", unread) + ".",
                    "write each key in capitals with no dashes, as " + PREFIX
                            + "ORDEREVENTS_SOURCE_EXCLUDECOLUMNS for order-events.source.exclude-columns.");
        }
    }

    @Override
    public void onFinish(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, @Nullable Object result) {
        ConfigurationProperty property = context.getConfigurationProperty();
        if (property != null && property.getOrigin() instanceof PropertySourceOrigin origin) {
            unread.remove(origin.getPropertyName().toUpperCase(Locale.ROOT));
        }
    }
}
