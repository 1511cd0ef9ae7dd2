@NullMarked
package dev.tailrace.merge;

import org.jspecify.annotations.NullMarked;
