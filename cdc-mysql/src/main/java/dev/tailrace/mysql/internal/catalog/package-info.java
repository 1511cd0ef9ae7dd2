/** Not public API: anything here may change in any release. */
@NullMarked
package dev.tailrace.mysql.internal.catalog;

import org.jspecify.annotations.NullMarked;
