package dev.tailrace.spring.internal.config;

import dev.tailrace.internal.source.TimeText;
import java.time.Duration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.convert.support.GenericConversionService;

/** Binders that read a time as the command line does. What that refuses, they go on to read in Spring's own ways. */
final class Binders {
    private Binders() {}

    static Binder of(Iterable<ConfigurationPropertySource> sources, PlaceholdersResolver placeholders) {
        GenericConversionService times = new GenericConversionService();
        times.addConverter(String.class, Duration.class, TimeText::parse);
        return new Binder(sources, placeholders, times);
    }
}
