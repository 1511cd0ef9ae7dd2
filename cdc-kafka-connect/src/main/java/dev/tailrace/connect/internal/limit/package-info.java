/** Not public API: anything here may change in any release. */
@NullMarked
package dev.tailrace.connect.internal.limit;

import org.jspecify.annotations.NullMarked;
