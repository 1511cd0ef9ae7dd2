package dev.tailrace.apichecks;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.internal.source.SourceKind;
import dev.tailrace.spring.internal.config.OwnOptions;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** The starter depends on no source module, so only here can its keys be held to their options. */
class SpringOptionsTest {
    @Test
    void theStarterHasAKeyOfTheSameTypeForEachOptionOfEachSource() {
        assertThat(Arrays.stream(OwnOptions.class.getRecordComponents())
                        .map(key -> describe(key.getName(), key.getType())))
                .containsExactlyInAnyOrderElementsOf(SourceKind.installed().stream()
                        .flatMap(kind -> kind.options().stream())
                        .map(option -> describe(option.name(), option.type()))
                        .collect(toSet()));
    }

    private static String describe(String name, Class<?> type) {
        Class<?> written = type == List.class || type == ZoneId.class ? String.class : type;
        return name.replace("-", "").toLowerCase(Locale.ROOT) + " "
                + (type.isEnum() ? Arrays.toString(type.getEnumConstants()) : written.getSimpleName());
    }
}
