/** Not public API: anything here may change in any release. */
@NullMarked
package dev.tailrace.cli.console;

import org.jspecify.annotations.NullMarked;
