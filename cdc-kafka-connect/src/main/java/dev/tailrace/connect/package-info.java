/** Tailrace as a Kafka Connect source connector. */
@NullMarked
package dev.tailrace.connect;

import org.jspecify.annotations.NullMarked;
