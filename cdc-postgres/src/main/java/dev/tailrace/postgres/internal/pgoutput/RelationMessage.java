package dev.tailrace.postgres.internal.pgoutput;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.TableId;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A table's shape as {@code pgoutput} announces it before its rows. */
record RelationMessage(long oid, TableId name, boolean fullIdentity, List<Attribute> columns) {
    /** One column, in the order of the rows' values. */
    record Attribute(String name, boolean inIdentity, long typeOid, int typeModifier) {}

    static RelationMessage read(ByteBuffer in) {
        long oid = Integer.toUnsignedLong(in.getInt());
        TableId name = new TableId(string(in), string(in));
        boolean fullIdentity = in.get() == 'f';
        List<Attribute> columns = new ArrayList<>();
        for (int left = Short.toUnsignedInt(in.getShort()); left > 0; left--) {
            boolean inIdentity = (in.get() & 1) != 0;
            columns.add(new Attribute(string(in), inIdentity, Integer.toUnsignedLong(in.getInt()), in.getInt()));
        }
        return new RelationMessage(oid, name, fullIdentity, columns);
    }

    int indexOf(String column) {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).name().equals(column))
                .findFirst()
                .orElse(-1);
    }

    private static String string(ByteBuffer in) {
        int start = in.arrayOffset() + in.position();
        int length = 0;
        while (in.get() != 0) {
            length++;
        }
        return new String(in.array(), start, length, UTF_8);
    }
}
