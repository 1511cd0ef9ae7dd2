/** For those who move from Debezium: its event format, and its stored offsets. */
@NullMarked
package dev.tailrace.debezium;

import org.jspecify.annotations.NullMarked;
