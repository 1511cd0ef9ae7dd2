/** Reads the offsets that Debezium stored. */
@NullMarked
package dev.tailrace.debezium.internal.offset;

import org.jspecify.annotations.NullMarked;
