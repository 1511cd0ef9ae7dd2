package dev.tailrace.spring.internal.listener;

import dev.tailrace.Outbox;
import dev.tailrace.spring.TailraceListener;
import dev.tailrace.spring.internal.config.Configuration;
import dev.tailrace.spring.internal.config.Keys;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;

/** Finds each pipeline's listeners. It goes by the beans' types, so that a lazy bean misses no change. */
public final class ListenerMethods implements SmartInitializingSingleton {
    private final ConfigurableListableBeanFactory beans;
    private final Configuration configuration;
    private final Map<Class<?>, Map<Method, TailraceListener>> byType = new ConcurrentHashMap<>();
    private volatile Map<String, List<ListenerMethod>> byPipeline = Map.of();

    public ListenerMethods(ConfigurableListableBeanFactory beans, Configuration configuration) {
        this.beans = beans;
        this.configuration = configuration;
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (configuration.isEnabled()) {
            byPipeline = all().stream()
                    .sorted(Comparator.comparingInt(ListenerMethod::order).thenComparing(ListenerMethod::toString))
                    .collect(Collectors.groupingBy(this::pipelineOf));
            beans.addBeanPostProcessor(new Latecomers());
        }
    }

    public boolean hasAny(String bean) {
        return countOf(bean) > 0;
    }

    private long countOf(String bean) {
        return byPipeline.values().stream()
                .flatMap(List::stream)
                .filter(method -> method.beanName().equals(bean))
                .count();
    }

    /** A lazy bean's declared type may hide its listeners, which would then never be called. */
    private final class Latecomers implements BeanPostProcessor {
        @Override
        public Object postProcessBeforeInitialization(Object bean, String name) {
            Class<?> type = ClassUtils.getUserClass(bean);
            int methods = annotatedIn(type).size();
            if (methods > 0 && beans.containsBeanDefinition(name)) {
                String known =
                        ScopedProxyUtils.isScopedTarget(name) ? ScopedProxyUtils.getOriginalBeanName(name) : name;
                if (methods > countOf(known)) {
                    throw Keys.error(
                            "The bean " + known + " is made late, and its declared type hides listeners of "
                                    + type.getName() + ", which have been missing changes.",
                            "declare it as that class, or with @Lazy(false). Then resnapshot their tables.");
                }
            }
            return bean;
        }
    }

    /**
     * Creates the beans that are lazy. Empty if the pipeline has no listener.
     *
     * @param outbox the application's own, which is asked for only if a listener takes its events
     * @param alone whether no sink takes what the listeners leave
     */
    public Optional<ListenerSink> sinkFor(String pipeline, Supplier<Optional<Outbox>> outbox, boolean alone) {
        List<Listener> listeners = byPipeline.getOrDefault(pipeline, List.of()).stream()
                .map(method -> new Listener(method, beans.getBean(method.beanName()), this::resolve, outbox))
                .toList();
        return listeners.isEmpty() ? Optional.empty() : Optional.of(new ListenerSink(listeners, alone));
    }

    private List<ListenerMethod> all() {
        List<ListenerMethod> found = new ArrayList<>();
        for (String name : beans.getBeanNamesForType(Object.class)) {
            Class<?> type = ScopedProxyUtils.isScopedTarget(name) ? null : targetType(name);
            if (type != null) {
                annotatedIn(type)
                        .forEach((method, annotation) -> found.add(new ListenerMethod(name, type, method, annotation)));
            }
        }
        return found;
    }

    private Map<Method, TailraceListener> annotatedIn(Class<?> type) {
        MethodIntrospector.MetadataLookup<TailraceListener> lookup = ListenerMethods::annotationOn;
        return AnnotationUtils.isCandidateClass(type, TailraceListener.class)
                ? byType.computeIfAbsent(type, unseen -> MethodIntrospector.selectMethods(unseen, lookup))
                : Map.of();
    }

    private static @Nullable TailraceListener annotationOn(Method method) {
        return AnnotatedElementUtils.findMergedAnnotation(method, TailraceListener.class);
    }

    private @Nullable Class<?> targetType(String name) {
        Object bean = beans.getSingleton(name);
        Class<?> type = bean != null && AopUtils.isAopProxy(bean)
                ? AopProxyUtils.ultimateTargetClass(bean)
                : AutoProxyUtils.determineTargetClass(beans, name);
        return type == null ? null : ClassUtils.getUserClass(type);
    }

    private String pipelineOf(ListenerMethod method) {
        Set<String> pipelines = configuration.pipelines();
        String name = resolve(method.annotation().pipeline());
        if (pipelines.contains(name)) {
            return name;
        } else if (pipelines.isEmpty()) {
            throw method.refusal(
                    "would never be called, since there is no pipeline.",
                    "set one up under tailrace.pipelines, or set tailrace.enabled to false.");
        } else if (name.isEmpty() && pipelines.size() == 1) {
            return pipelines.iterator().next();
        }
        throw method.refusal(
                name.isEmpty()
                        ? "does not say which pipeline it is for."
                        : "is for '" + name + "', which is no pipeline.",
                "set its pipeline to one of " + pipelines + ".");
    }

    private String resolve(String text) {
        return Objects.requireNonNullElse(beans.resolveEmbeddedValue(text), text)
                .strip();
    }
}
