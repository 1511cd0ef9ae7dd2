package dev.tailrace.debezium.internal.data;

/** A key, a value or a header, with its shape. Those of one table share the shape's instance until the table changes. */
public record Datum(Shape shape, Object value) {}
