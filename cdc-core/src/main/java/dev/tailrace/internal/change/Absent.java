package dev.tailrace.internal.change;

/** Stands in a row's array for a column that the log did not carry. */
public enum Absent {
    VALUE
}
