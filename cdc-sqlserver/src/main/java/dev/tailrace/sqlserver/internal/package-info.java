/** Not public API: anything here may change in any release. */
@NullMarked
package dev.tailrace.sqlserver.internal;

import org.jspecify.annotations.NullMarked;
