package dev.tailrace.parquet.internal.file;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Fills one column's pages with plain values, and levels as runs. */
final class PlainColumn implements ColumnWriter {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int FIRST_BYTES = 64;
    private static final int LARGE_BYTES = 2 << 20;

    private final ColumnDescriptor column;
    private final PageWriter pages;
    private final boolean hasStatistics;
    private final boolean hasLengths;
    private final @Nullable Runs repetitions;
    private final Runs definitions = new Runs();
    // The page up to the end of its last large value, which is not copied. The rest is in values.
    private final List<BytesInput> earlier = new ArrayList<>();
    private int earlierBytes;
    private Statistics<?> statistics;
    private @Nullable Binary lastCounted;
    private byte[] values = new byte[FIRST_BYTES];
    private int size;
    private int flags;
    private int count;
    private int nulls;
    private int continuations;

    PlainColumn(ColumnDescriptor column, PageWriter pages, boolean hasStatistics) {
        this.column = column;
        this.pages = pages;
        this.hasStatistics = hasStatistics;
        this.hasLengths = column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BINARY;
        this.repetitions = column.getMaxRepetitionLevel() > 0 ? new Runs() : null;
        this.statistics = newStatistics();
    }

    private Statistics<?> newStatistics() {
        return hasStatistics
                ? Statistics.createStats(column.getPrimitiveType())
                : Statistics.noopStats(column.getPrimitiveType());
    }

    private void levels(int repetition, int definition) {
        count++;
        definitions.add(definition);
        if (repetitions != null) {
            repetitions.add(repetition);
            continuations += repetition;
        }
    }

    /** Returns where the bytes go. */
    private int take(int bytes) {
        int at = size;
        size = Math.addExact(size, bytes);
        if (size > values.length) {
            values = Arrays.copyOf(values, Math.max(size, 2 * values.length));
        }
        return at;
    }

    @Override
    public void writeNull(int repetition, int definition) {
        levels(repetition, definition);
        nulls++;
    }

    @Override
    public void write(int value, int repetition, int definition) {
        levels(repetition, definition);
        putInt(value);
        statistics.updateStats(value);
    }

    @Override
    public void write(long value, int repetition, int definition) {
        levels(repetition, definition);
        putLong(value);
        statistics.updateStats(value);
    }

    @Override
    public void write(float value, int repetition, int definition) {
        levels(repetition, definition);
        putInt(Float.floatToRawIntBits(value));
        statistics.updateStats(value);
    }

    @Override
    public void write(double value, int repetition, int definition) {
        levels(repetition, definition);
        putLong(Double.doubleToRawLongBits(value));
        statistics.updateStats(value);
    }

    @Override
    public void write(boolean value, int repetition, int definition) {
        levels(repetition, definition);
        int bit = flags++ % Byte.SIZE;
        int at = bit == 0 ? take(1) : size - 1;
        values[at] = (byte) ((bit == 0 ? 0 : values[at]) | (value ? 1 << bit : 0));
        statistics.updateStats(value);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // the rows of a transaction share one position
    public void write(Binary value, int repetition, int definition) {
        levels(repetition, definition);
        byte[] bytes = value.getBytesUnsafe();
        if (hasLengths) {
            putInt(bytes.length);
        }
        if (bytes.length < LARGE_BYTES) {
            int at = take(bytes.length);
            System.arraycopy(bytes, 0, values, at, bytes.length);
        } else {
            earlier.add(BytesInput.from(Arrays.copyOf(values, size)));
            earlier.add(BytesInput.from(bytes));
            earlierBytes = Math.addExact(earlierBytes, Math.addExact(size, bytes.length));
            size = 0;
        }
        if (hasStatistics && value != lastCounted) {
            statistics.updateStats(value);
            lastCounted = value;
        }
    }

    private void putInt(int value) {
        int at = take(Integer.BYTES);
        INT.set(values, at, value);
    }

    private void putLong(long value) {
        int at = take(Long.BYTES);
        LONG.set(values, at, value);
    }

    int pageBytes() {
        return earlierBytes + size + definitions.bytes.size();
    }

    /** Only between rows. A buffer above the size that is given is let go. */
    void endPage(int keptBytes) throws IOException {
        if (count == 0) {
            return;
        }
        if (hasStatistics) {
            statistics.incrementNumNulls(nulls);
        }
        BytesInput page = BytesInput.concat(
                repetitions == null ? BytesInput.empty() : repetitions.take(),
                definitions.take(),
                earlier.isEmpty() ? BytesInput.empty() : BytesInput.concat(earlier),
                BytesInput.from(values, 0, size));
        pages.writePage(page, count, count - continuations, statistics, Encoding.RLE, Encoding.RLE, Encoding.PLAIN);
        statistics = newStatistics();
        lastCounted = null;
        values = values.length > keptBytes ? new byte[FIRST_BYTES] : values;
        earlier.clear();
        earlierBytes = 0;
        size = 0;
        flags = 0;
        count = 0;
        nulls = 0;
        continuations = 0;
    }

    @Override
    public long getBufferedSizeInMemory() {
        return pageBytes() + pages.getMemSize();
    }

    @Override
    public void close() {}

    /** Parquet's hybrid of runs and bit packing, with runs alone. */
    private static final class Runs {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private int level;
        private int length;

        void add(int next) {
            if (next != level) {
                endRun();
                level = next;
            }
            length++;
        }

        private void endRun() {
            if (length > 0) {
                int header = length << 1;
                for (; header >= 0x80; header >>>= 7) {
                    bytes.write(header | 0x80);
                }
                bytes.write(header);
                bytes.write(level);
                length = 0;
            }
        }

        BytesInput take() {
            endRun();
            byte[] runs = bytes.toByteArray();
            bytes.reset();
            return BytesInput.concat(BytesInput.fromInt(runs.length), BytesInput.from(runs));
        }
    }
}
