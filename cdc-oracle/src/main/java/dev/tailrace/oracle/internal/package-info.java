/** Not public API: anything here may change in any release. */
@NullMarked
package dev.tailrace.oracle.internal;

import org.jspecify.annotations.NullMarked;
