/** Makes application events of an outbox table's rows and of logical messages. */
@NullMarked
package dev.tailrace.internal.outbox;

import org.jspecify.annotations.NullMarked;
