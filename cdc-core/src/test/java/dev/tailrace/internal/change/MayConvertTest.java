package dev.tailrace.internal.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Interval;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class MayConvertTest {
    private static final List<Object> VALUES = List.of(
            true,
            (short) 1,
            1,
            1L,
            1f,
            1d,
            BigDecimal.ONE,
            "monday",
            "2020-01-02T03:04:05+01:00",
            new byte[1],
            LocalDate.EPOCH,
            LocalTime.NOON,
            LocalDateTime.MIN,
            Instant.EPOCH,
            new Interval(0, 0, 5),
            new UUID(1, 2));
    private static final List<Class<?>> TYPES = List.of(
            boolean.class,
            byte.class,
            short.class,
            int.class,
            Long.class,
            float.class,
            double.class,
            char.class,
            BigDecimal.class,
            BigInteger.class,
            Number.class,
            Object.class,
            String.class,
            DayOfWeek.class,
            byte[].class,
            LocalDate.class,
            LocalTime.class,
            LocalDateTime.class,
            Instant.class,
            OffsetDateTime.class,
            Duration.class,
            UUID.class,
            List.class);

    @Test
    void aTypeMayHoldAColumnExactlyIfSomeValueOfItConverts() {
        for (Object value : VALUES) {
            for (Class<?> type : TYPES) {
                boolean some = VALUES.stream()
                        .filter(value.getClass()::isInstance)
                        .anyMatch(sample -> Values.convert(sample, Values.boxed(type)) != null);
                assertThat(Values.mayConvert(value.getClass(), type))
                        .as("%s as %s", value.getClass(), type)
                        .isEqualTo(some);
            }
        }
    }
}
