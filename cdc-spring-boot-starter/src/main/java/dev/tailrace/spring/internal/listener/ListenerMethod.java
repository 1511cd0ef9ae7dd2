package dev.tailrace.spring.internal.listener;

import dev.tailrace.Operation;
import dev.tailrace.TailraceException;
import dev.tailrace.spring.TailraceListener;
import dev.tailrace.spring.internal.config.Keys;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.Ordered;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.OrderUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ReflectionUtils;

/** An annotated method whose signature has been checked. Its bean may not exist yet. */
final class ListenerMethod {
    private final String beanName;
    private final Class<?> beanType;
    private final Method method;
    private final TailraceListener annotation;
    private final Parameter parameter;

    ListenerMethod(String beanName, Class<?> beanType, Method method, TailraceListener annotation) {
        this.beanName = beanName;
        this.beanType = beanType;
        this.method = method;
        this.annotation = annotation;
        this.parameter = (method.getParameterCount() == 1
                        ? Parameter.of(ResolvableType.forMethodParameter(method, 0, beanType))
                        : Optional.<Parameter>empty())
                .orElseThrow(
                        () -> refusal(
                                "has no parameter that a change can become.",
                                "take one record, RowEvent<record>, RowChange, TableEvent, Change or OutboxEvent, or a List of them."));
        requireSynchronous();
        requireFittingAttributes();
    }

    private void requireSynchronous() {
        if (method.getReturnType() != void.class
                || AnnotatedElementUtils.hasAnnotation(method, Async.class)
                || AnnotatedElementUtils.hasAnnotation(beanType, Async.class)) {
            throw returnsEarly();
        }
    }

    private TailraceException returnsEarly() {
        return refusal(
                "returns a value or is @Async, so the checkpoint could pass a change that it has not dealt with.",
                "make it void, and let it finish its work before it returns.");
    }

    /** Spring also runs a method on another thread for Jakarta's annotations, and for one of the application's choice. */
    private boolean isAsync(Advisor advisor) {
        return advisor.getAdvice() instanceof AsyncExecutionInterceptor
                && (!(advisor instanceof PointcutAdvisor some)
                        || some.getPointcut().getMethodMatcher().matches(method, beanType));
    }

    private void requireFittingAttributes() {
        boolean outbox = parameter.kind() == Parameter.Kind.OUTBOX_EVENT;
        if (outbox && annotation.operations().length > 0) {
            throw refusal("has operations, which outbox events do not.", "remove them.");
        } else if (!outbox && annotation.eventTypes().length + annotation.destinations().length > 0) {
            throw refusal("has eventTypes or destinations, and takes no OutboxEvent.", "remove them.");
        } else if (annotation.absentAsNull() && parameter.recordType() == null) {
            throw refusal("has absentAsNull, and takes no record.", "remove it.");
        } else if (!parameter.possibleOperations().containsAll(operations())) {
            throw refusal(
                    "has operations that its parameter cannot stand for.",
                    "choose from " + parameter.possibleOperations() + ", or take a Change.");
        }
    }

    /** The method to call on the bean, so that the call goes through its proxy, and so through its transaction. */
    Method on(Object bean) {
        int modifiers = method.getModifiers();
        boolean evadesProxy = Modifier.isPrivate(modifiers)
                || Modifier.isStatic(modifiers)
                || (Modifier.isFinal(modifiers) && AopUtils.isCglibProxy(bean));
        if (evadesProxy && AopUtils.isAopProxy(bean)) {
            throw refusal("cannot be called through its bean's proxy.", "make it neither private, static nor final.");
        }
        if (bean instanceof Advised proxy && Stream.of(proxy.getAdvisors()).anyMatch(this::isAsync)) {
            throw returnsEarly();
        }
        Method callable = AopUtils.isJdkDynamicProxy(bean) ? inInterfaceOf(bean) : method;
        ReflectionUtils.makeAccessible(callable);
        return callable;
    }

    private Method inInterfaceOf(Object proxy) {
        return Stream.of(proxy.getClass().getInterfaces())
                .flatMap(type -> Stream.of(type.getMethods()))
                .filter(declared ->
                        AopUtils.getMostSpecificMethod(declared, beanType).equals(method))
                .findFirst()
                .orElseThrow(
                        () -> refusal("is in none of the interfaces that its bean's proxy has.", "declare it in one."));
    }

    TailraceException refusal(String problem, String fix) {
        return Keys.error(this + " " + problem, fix);
    }

    String beanName() {
        return beanName;
    }

    TailraceListener annotation() {
        return annotation;
    }

    Parameter parameter() {
        return parameter;
    }

    Set<Operation> operations() {
        return annotation.operations().length == 0
                ? parameter.defaultOperations()
                : EnumSet.copyOf(List.of(annotation.operations()));
    }

    int order() {
        Integer order = OrderUtils.getOrder(method);
        return order == null ? Ordered.LOWEST_PRECEDENCE : order;
    }

    @Override
    public String toString() {
        return "Listener " + beanType.getSimpleName() + "." + method.getName();
    }
}
