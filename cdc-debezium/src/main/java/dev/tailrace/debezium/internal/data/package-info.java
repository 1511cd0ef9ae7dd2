/** Not public API: anything here may change in any release. */
@NullMarked
package dev.tailrace.debezium.internal.data;

import org.jspecify.annotations.NullMarked;
