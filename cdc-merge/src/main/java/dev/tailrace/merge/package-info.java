/** Keeps warehouse tables equal to the source: {@link dev.tailrace.merge.MergeSink}, or its SQL as text. */
@NullMarked
package dev.tailrace.merge;

import org.jspecify.annotations.NullMarked;
