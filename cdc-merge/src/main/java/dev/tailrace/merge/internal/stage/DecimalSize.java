package dev.tailrace.merge.internal.stage;

import dev.tailrace.ColumnType;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A decimal's size in the form that every target takes: a scale from 0 to the precision. */
public record DecimalSize(int precision, int scale) {
    /** The least size that holds all values of a type; empty if it has no limit or needs too many digits. */
    public static Optional<DecimalSize> of(ColumnType type, int mostDigits) {
        int scale = Math.max(type.scale(), 0);
        int precision = Math.max(type.precision() - type.scale(), 0) + scale;
        return type.precision() == 0 || precision > mostDigits
                ? Optional.empty()
                : Optional.of(new DecimalSize(precision, scale));
    }

    /** The value at this scale; null if it would lose a digit. */
    public @Nullable BigDecimal fit(BigDecimal value) {
        if (value.scale() > scale && value.stripTrailingZeros().scale() > scale) {
            return null;
        }
        BigDecimal scaled = value.setScale(scale);
        return scaled.precision() <= precision ? scaled : null;
    }

    @Override
    public String toString() {
        return "(" + precision + "," + scale + ")";
    }
}
