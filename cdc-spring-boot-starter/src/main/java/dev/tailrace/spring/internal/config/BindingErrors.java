package dev.tailrace.spring.internal.config;

import static java.util.stream.Collectors.joining;

import dev.tailrace.Finding;
import dev.tailrace.TailraceException;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.ResolvableType;
import org.springframework.util.PlaceholderResolutionException;
import org.springframework.util.unit.DataSize;

/** Words a failure to bind without its value or its cause, since a misspelt or misplaced key may hold a password. */
final class BindingErrors {
    private BindingErrors() {}

    static TailraceException explain(BindException failure) {
        if (failure.getCause() instanceof TailraceException own) {
            return own;
        } else if (failure.getCause() instanceof UnboundConfigurationPropertiesException unbound) {
            return new TailraceException(unbound.getUnboundProperties().stream()
                    .map(property -> unknown(property).toString())
                    .distinct()
                    .collect(joining("\n\n")));
        }
        String key = failure.getName() + place(failure.getProperty());
        if (failure.getCause() instanceof PlaceholderResolutionException) {
            return Keys.error(key + " has a placeholder with no value.", "set the property or variable that it names.");
        }
        return Keys.error(
                key + " cannot be read.", "give " + expected(failure.getTarget().getType()) + ".");
    }

    /** A record's components by their keys. */
    static Map<String, ResolvableType> keysOf(Class<?> type) {
        Map<String, ResolvableType> keys = new LinkedHashMap<>();
        for (RecordComponent component : type.getRecordComponents()) {
            keys.put(
                    DataObjectPropertyName.toDashedForm(component.getName()),
                    ResolvableType.forType(component.getGenericType()));
        }
        return keys;
    }

    /** Follows the name through the records as far as it is right. */
    private static Finding unknown(ConfigurationProperty property) {
        ConfigurationPropertyName name = property.getName();
        ResolvableType type = ResolvableType.forClass(TailraceProperties.class);
        int right = 1;
        for (; right < name.getNumberOfElements(); right++) {
            ResolvableType inner = inside(type, name, right);
            if (inner == null) {
                break;
            }
            type = inner;
        }
        String typed = property.getOrigin() instanceof PropertySourceOrigin origin
                ? origin.getPropertyName()
                : name.toString();
        // What follows a colon or a space may be a value that was meant to stand apart.
        return Finding.of(
                typed.replaceAll("(?s)[^\\w.\\[\\]-].*", "...") + place(property)
                        + " is not a key that Tailrace knows.",
                "give " + name.chop(right) + " " + expected(type) + ".");
    }

    private static @Nullable ResolvableType inside(ResolvableType type, ConfigurationPropertyName name, int element) {
        if (type.toClass() == Map.class) {
            return type.getGeneric(1);
        } else if (type.toClass() == List.class) {
            return name.isNumericIndex(element) ? type.getGeneric(0) : null;
        } else if (!type.toClass().isRecord()) {
            return null;
        }
        return keysOf(type.toClass()).entrySet().stream()
                .filter(key -> key.getKey().replace("-", "").equals(name.getElement(element, Form.UNIFORM)))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }

    private static String expected(ResolvableType type) {
        Class<?> plain = type.toClass();
        if (plain.isRecord()) {
            return "keys from among " + String.join(", ", keysOf(plain).keySet());
        } else if (plain.isEnum()) {
            return Arrays.stream(plain.getEnumConstants())
                    .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
                    .collect(joining(", ", "one of ", ""));
        } else if (plain == List.class) {
            return "a list, each item of it " + expected(type.getGeneric(0));
        } else if (plain == Map.class) {
            return "names, each with " + expected(type.getGeneric(1));
        } else if (plain == Duration.class) {
            return "a time such as 500ms, 30s, 5m or 2h";
        } else if (plain == DataSize.class) {
            return "a size such as 64MB or 2GB";
        } else if (plain == Boolean.class || plain == boolean.class) {
            return "true or false";
        }
        return plain == String.class ? "plain text" : "a whole number";
    }

    private static String place(@Nullable ConfigurationProperty property) {
        Origin origin = property == null ? null : property.getOrigin();
        Origin inner = origin instanceof PropertySourceOrigin source ? source.getOrigin() : origin;
        return inner instanceof TextResourceOrigin ? " (" + inner + ")" : "";
    }
}
