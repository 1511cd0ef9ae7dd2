/** Not public API: anything here may change in any release. */
@NullMarked
package dev.tailrace.cli.database;

import org.jspecify.annotations.NullMarked;
