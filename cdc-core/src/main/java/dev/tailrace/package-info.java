/** Changes, rows, sinks, checkpoints and the pipeline. Start at {@link dev.tailrace.Pipeline}. */
@NullMarked
package dev.tailrace;

import org.jspecify.annotations.NullMarked;
