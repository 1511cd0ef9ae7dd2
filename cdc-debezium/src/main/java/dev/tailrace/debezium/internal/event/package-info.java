/** Not public API: anything here may change in any release. */
@NullMarked
package dev.tailrace.debezium.internal.event;

import org.jspecify.annotations.NullMarked;
