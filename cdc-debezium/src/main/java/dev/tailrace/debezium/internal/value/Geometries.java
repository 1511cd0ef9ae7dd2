package dev.tailrace.debezium.internal.value;

import dev.tailrace.debezium.internal.data.Shape;
import dev.tailrace.debezium.internal.data.Shape.Field;
import dev.tailrace.debezium.internal.data.StructValue;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spatial values, as structs around their well-known binary form (WKB). */
final class Geometries {
    private static final Shape NUMBER = Shape.of(Shape.Type.FLOAT64);
    private static final Field SRID = Shape.of(Shape.Type.INT32).orNull().as("srid");
    private static final Field WKB = Shape.of(Shape.Type.BYTES).as("wkb");
    private static final Field EXTENSIONS =
            Shape.map(Shape.of(Shape.Type.STRING)).orNull().as("extensions");
    private static final Shape POINT = struct(
            "Point",
            "Geometry (POINT)",
            NUMBER.as("x"),
            NUMBER.as("y"),
            WKB.shape().orNull().as("wkb"),
            SRID);
    private static final Shape GEOMETRY =
            struct("Geometry", "Geometry", WKB, SRID, EXTENSIONS).withVersion(2);
    private static final Shape GEOGRAPHY = struct("Geography", "Geography", WKB, SRID);
    private static final Shape CIRCLE = struct("Circle", "Geometry (CIRCLE)", POINT.as("center"), NUMBER.as("radius"));
    private static final Shape LINE = struct("Line", "Geometry (LINE)", NUMBER.as("a"), NUMBER.as("b"), NUMBER.as("c"));

    private static final Pattern COORDINATE = Pattern.compile("[^\\[\\](){}<>,]+");
    private static final int WKB_POINT = 1;
    private static final int WKB_LINE = 2;
    private static final int WKB_POLYGON = 3;
    private static final int WKB_HEADER = 5;
    private static final int HAS_SRID = 0x20000000;

    private Geometries() {}

    private static Shape struct(String name, String doc, Field... fields) {
        return Shape.struct("io.debezium.data.geometry." + name, List.of(fields))
                .withVersion(1)
                .withDoc(doc);
    }

    /** MySQL's values are an SRID and then little-endian WKB. */
    static Encoding mySql(boolean point) {
        return Encoding.of(point ? POINT : GEOMETRY, value -> {
            byte[] bytes = (byte[]) value;
            if (bytes.length < Integer.BYTES + WKB_HEADER) {
                throw new UnfitValueException("is no geometry", "exclude the column");
            }
            ByteBuffer stored = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
            Integer srid = stored.getInt(0) == 0 ? null : stored.getInt(0);
            byte[] wkb = Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length);
            stored.position(Integer.BYTES + WKB_HEADER);
            return point
                    ? StructValue.of(stored.getDouble(), stored.getDouble(), wkb, srid)
                    : StructValue.of(wkb, srid, null);
        });
    }

    /** PostGIS prints WKB in hex, with the SRID inside it. */
    static Encoding postGis(boolean geography) {
        return Encoding.of(geography ? GEOGRAPHY : GEOMETRY, value -> {
            byte[] wkb = HexFormat.of().parseHex(value.toString());
            ByteBuffer header =
                    ByteBuffer.wrap(wkb).order(wkb[0] == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
            Integer srid = (header.getInt(1) & HAS_SRID) == 0 ? null : header.getInt(WKB_HEADER);
            return geography ? StructValue.of(wkb, srid) : StructValue.of(wkb, srid, null);
        });
    }

    /** One of PostgreSQL's own geometric types, or null if the name is another's. */
    static @Nullable Encoding postgres(String type) {
        return switch (type) {
            case "point" -> Encoding.of(POINT, value -> point(coordinates(value)));
            case "circle" ->
                Encoding.of(CIRCLE, value -> {
                    double[] numbers = coordinates(value);
                    return StructValue.of(point(Arrays.copyOf(numbers, 2)), numbers[2]);
                });
            case "line" ->
                Encoding.of(LINE, value -> {
                    double[] numbers = coordinates(value);
                    return StructValue.of(numbers[0], numbers[1], numbers[2]);
                });
            case "box", "lseg", "path", "polygon" -> Encoding.of(GEOMETRY, value -> figure(type, value.toString()));
            default -> null;
        };
    }

    private static StructValue point(double[] xy) {
        return StructValue.of(xy[0], xy[1], wkb(xy, WKB_POINT), null);
    }

    private static StructValue figure(String type, String text) {
        double[] xy = coordinates(text);
        if (type.equals("box")) {
            xy = new double[] {xy[0], xy[1], xy[0], xy[3], xy[2], xy[3], xy[2], xy[1]};
        }
        byte[] wkb = wkb(xy, WKB_LINE, xy.length / 2);
        if (type.equals("box") || type.equals("polygon")) {
            double[] ring = closed(xy);
            wkb = wkb(ring, WKB_POLYGON, 1, ring.length / 2);
        }
        Map<String, String> extensions = new LinkedHashMap<>(Map.of("type", type));
        if (type.equals("path")) {
            extensions.put("closed", Boolean.toString(text.startsWith("(")));
        }
        return StructValue.of(wkb, null, extensions);
    }

    private static double[] closed(double[] xy) {
        if (Arrays.equals(xy, 0, 2, xy, xy.length - 2, xy.length)) {
            return xy;
        }
        double[] closed = Arrays.copyOf(xy, xy.length + 2);
        System.arraycopy(xy, 0, closed, xy.length, 2);
        return closed;
    }

    private static byte[] wkb(double[] xy, int... header) {
        ByteBuffer wkb = ByteBuffer.allocate(1 + Integer.BYTES * header.length + Double.BYTES * xy.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) 1);
        Arrays.stream(header).forEach(wkb::putInt);
        Arrays.stream(xy).forEach(wkb::putDouble);
        return wkb.array();
    }

    /** The numbers among any brackets and commas. */
    static double[] coordinates(Object text) {
        return COORDINATE
                .matcher(text.toString())
                .results()
                .mapToDouble(number -> Double.parseDouble(number.group()))
                .toArray();
    }
}
