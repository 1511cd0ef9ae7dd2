/** Not public API: anything here may change in any release. */
@NullMarked
package dev.tailrace.cli.completion;

import org.jspecify.annotations.NullMarked;
