package dev.tailrace.internal.source;

import static java.util.stream.Collectors.joining;

import dev.tailrace.Source;
import dev.tailrace.SourceBuilder;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A source module as integrations see it that are configured by text: found by URL, with the options that only it has.
 *
 * @param name one lower-case word, which integrations use in their keys
 * @param schemes what its URLs begin with
 */
public record SourceKind<B extends SourceBuilder<B>>(
        String name,
        List<String> schemes,
        Function<String, B> builder,
        Function<B, Source> build,
        List<TextOption<B>> options) {

    /** Each source module offers one as a service. */
    public interface Provider {
        SourceKind<?> kind();
    }

    public static List<SourceKind<?>> installed() {
        return ServiceLoader.load(Provider.class, SourceKind.class.getClassLoader()).stream()
                .<SourceKind<?>>map(provider -> provider.get().kind())
                .sorted(Comparator.comparing(SourceKind::name))
                .toList();
    }

    /** Throws {@link IllegalArgumentException}, which never quotes the URL, if no installed module takes it. */
    public static SourceKind<?> of(String url) {
        String typed = url.strip().toLowerCase(Locale.ROOT);
        List<SourceKind<?>> kinds = installed();
        for (SourceKind<?> kind : kinds) {
            if (kind.schemes.stream().anyMatch(typed::startsWith)) {
                return kind;
            }
        }
        String known = kinds.stream().flatMap(kind -> kind.schemes.stream()).collect(joining(" or "));
        throw new IllegalArgumentException("No source module on the class path reads this URL.\nFix: "
                + (known.isEmpty() ? "" : "use one that begins with " + known + ", or ")
                + "add the module for your database: cdc-postgres, cdc-mysql, cdc-sqlserver or cdc-oracle.");
    }

    /**
     * Throws {@link IllegalArgumentException} for an unknown option or a bad value.
     *
     * @param values by {@link TextOption#name}, in any letter case and with any dots, dashes or underscores
     * @param common sets what every source has
     */
    public Source source(String url, Map<String, String> values, Consumer<SourceBuilder<?>> common) {
        B source = builder.apply(url);
        Set<String> given = new HashSet<>();
        values.forEach((key, value) -> {
            TextOption<B> option = option(key);
            if (!given.add(option.name())) {
                throw new IllegalArgumentException(
                        "The option " + option.name() + " is given in two spellings.\nFix: remove one.");
            }
            option.set(source, value);
        });
        common.accept(source);
        return build.apply(source);
    }

    private TextOption<B> option(String key) {
        return options.stream()
                .filter(option -> option.isNamed(key))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("A " + name + " source has no option " + key
                        + ".\nFix: use one of "
                        + options.stream().map(TextOption::name).collect(joining(", ")) + "."));
    }
}
