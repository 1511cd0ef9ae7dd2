/** Not public API: anything here may change in any release. */
@NullMarked
package dev.tailrace.cli.status;

import org.jspecify.annotations.NullMarked;
