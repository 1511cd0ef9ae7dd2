package dev.tailrace.spring.internal.lifecycle;

import dev.tailrace.CheckpointingSink;
import dev.tailrace.Outbox;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.PipelineListener;
import dev.tailrace.Sink;
import dev.tailrace.Sinks;
import dev.tailrace.Source;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.spring.PipelineCustomizer;
import dev.tailrace.spring.internal.config.Configuration;
import dev.tailrace.spring.internal.config.ConfiguredSource;
import dev.tailrace.spring.internal.config.Keys;
import dev.tailrace.spring.internal.config.PipelineOptions;
import dev.tailrace.spring.internal.config.PipelineProperties;
import dev.tailrace.spring.internal.listener.ListenerMethods;
import dev.tailrace.spring.internal.listener.ListenerSink;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.context.ApplicationContext;

/** Puts a pipeline together from its keys and the application's beans, and starts it. */
public final class PipelineStarter {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineStarter.class);

    private final ApplicationContext context;
    private final Configuration configuration;
    private final ListenerMethods methods;
    private final Map<Sink, String> sinkUsers = Collections.synchronizedMap(new IdentityHashMap<>());

    public PipelineStarter(ApplicationContext context, Configuration configuration, ListenerMethods methods) {
        this.context = context;
        this.configuration = configuration;
        this.methods = methods;
    }

    boolean isEnabled(String name) {
        return configuration.isEnabled(name);
    }

    List<PipelineWatcher> watchers() {
        return context.getBeanProvider(PipelineWatcher.class).orderedStream().toList();
    }

    Pipeline start(String name, Troubles troubles) {
        try {
            return assembleAndStart(name, troubles);
        } catch (TailraceException e) {
            throw new TailraceException("Pipeline " + name + " cannot start.\n\n" + e.getMessage(), e);
        }
    }

    private Pipeline assembleAndStart(String name, Troubles troubles) {
        Keys keys = Keys.of(name);
        PipelineProperties properties = configuration.of(name);
        List<PipelineCustomizer> customizers = context.getBeanProvider(PipelineCustomizer.class)
                .orderedStream()
                .toList();
        Source source = new ConfiguredSource(keys, properties.source())
                .build(context, builder -> customizers.forEach(each -> each.customizeSource(name, builder)));
        PipelineBuilder builder = Pipeline.builder(name).source(source).listener(troubles);
        new PipelineOptions(keys, builder).apply(properties, context);

        List<Sink> sinkBeans = sinkBeans(name, properties);
        Optional<ListenerSink> listeners = methods.sinkFor(name, () -> outbox(keys, properties), sinkBeans.isEmpty());
        Set<Object> told = Collections.newSetFromMap(new IdentityHashMap<>());
        Stream<Object> own =
                Stream.concat(sinkBeans.stream(), listeners.stream().flatMap(sink -> sink.beans().stream()));
        Stream.concat(own, listenersOfAll())
                .filter(bean -> bean instanceof PipelineListener && told.add(bean))
                .forEach(bean -> builder.listener((PipelineListener) bean));

        Sink sink = joined(keys, sinkBeans, listeners);
        for (PipelineCustomizer customizer : customizers) {
            customizer.customizePipeline(name, builder);
            sink = customizer.customizeSink(name, sink);
        }
        boolean needsStore =
                !(sink instanceof CheckpointingSink) && !source.connector().isEphemeral();
        Pipeline pipeline = launch(builder.sink(sink), keys, properties.checkpoints(), needsStore);
        if (pipeline.state() == Pipeline.State.STANDBY && listeners.isPresent()) {
            checkWhileStandingBy(name, pipeline, builder, listeners.get());
        }
        return pipeline;
    }

    private List<Sink> sinkBeans(String name, PipelineProperties properties) {
        Keys keys = Keys.of(name);
        List<String> names = properties.sinks() == null ? impliedSinks(keys) : properties.sinks();
        List<Sink> sinks = new ArrayList<>();
        for (String bean : names.stream().distinct().toList()) {
            Sink sink = keys.bean("sinks", bean, Sink.class, context);
            String user = sinkUsers.computeIfAbsent(sink, unused -> name);
            if (!user.equals(name)) {
                throw Keys.error(
                        "The sink " + bean + " already serves pipeline " + user + ".", "give each pipeline its own.");
            }
            sinks.add(sink);
        }
        return sinks;
    }

    /** Adding a second pipeline must not quietly cut the first one's sink off. */
    private List<String> impliedSinks(Keys keys) {
        List<String> named = configuration.namedSinks();
        List<String> unnamed = Stream.of(context.getBeanNamesForType(Sink.class))
                .filter(bean -> !named.contains(bean) && Collections.disjoint(named, List.of(context.getAliases(bean))))
                .toList();
        if (unnamed.size() > (configuration.pipelines().size() == 1 ? 1 : 0)) {
            throw Keys.error(
                    "No pipeline names these Sink beans: " + String.join(", ", unnamed) + ".",
                    "list those that are to get its changes in " + keys.name("sinks") + ", or give [] for none.");
        }
        return unnamed;
    }

    /** Those that serve no one pipeline, as a sink or a listener method's bean does. */
    private Stream<Object> listenersOfAll() {
        return Stream.of(context.getBeanNamesForType(PipelineListener.class))
                .filter(bean -> !ScopedProxyUtils.isScopedTarget(bean) && !methods.hasAny(bean))
                .map(context::getBean)
                .filter(bean -> !(bean instanceof Sink));
    }

    private Optional<Outbox> outbox(Keys keys, PipelineProperties properties) {
        if (properties.outbox() != null) {
            return Optional.of(keys.bean("outbox", properties.outbox(), Outbox.class, context));
        }
        List<String> names = List.of(context.getBeanNamesForType(Outbox.class));
        if (names.size() > 1) {
            throw Keys.error(
                    "There are several Outbox beans: " + String.join(", ", names) + ".",
                    "name one in " + keys.name("outbox") + ".");
        }
        return names.stream().findFirst().map(bean -> context.getBean(bean, Outbox.class));
    }

    private static Sink joined(Keys keys, List<Sink> sinkBeans, Optional<ListenerSink> listeners) {
        List<Sink> all =
                Stream.<Sink>concat(sinkBeans.stream(), listeners.stream()).toList();
        if (all.isEmpty()) {
            throw Keys.error(
                    "Nothing takes its changes, so they would be lost.",
                    "add a @TailraceListener method, name a Sink bean in " + keys.name("sinks") + ", or set "
                            + keys.name("enabled") + " to false.");
        }
        return Sinks.fanOut(all.get(0), all.stream().skip(1).toArray(Sink[]::new));
    }

    /** A missing store shows only now, since a customizer may have set one. */
    private static Pipeline launch(
            PipelineBuilder builder, Keys keys, PipelineProperties.Checkpoints checkpoints, boolean needsStore) {
        try {
            return builder.start();
        } catch (IllegalStateException conflict) {
            boolean storeless = needsStore && checkpoints.folder() == null && checkpoints.dataSource() == null;
            throw Keys.error(
                    String.valueOf(conflict.getMessage()),
                    storeless
                            ? "set " + keys.name("checkpoints.data-source")
                                    + " to a bean's name such as dataSource, or " + keys.name("checkpoints.folder")
                                    + " to a folder that outlasts the process."
                            : "do so through the keys under " + keys.prefix() + ".");
        }
    }

    /** In a rolling deployment each new instance stands by, and a faulty listener would show only once the old are gone. */
    private static void checkWhileStandingBy(
            String name, Pipeline pipeline, PipelineBuilder builder, ListenerSink listeners) {
        List<TableSchema> tables;
        try {
            tables = builder.admin().tables();
        } catch (TailraceException e) {
            LOG.warn("The listeners of pipeline {} are checked when it takes over. {}", name, Failures.headline(e));
            return;
        }
        try {
            listeners.check(tables);
        } catch (RuntimeException e) {
            pipeline.close();
            throw e;
        }
    }
}
