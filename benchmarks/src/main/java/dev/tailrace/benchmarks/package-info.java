@NullMarked
package dev.tailrace.benchmarks;

import org.jspecify.annotations.NullMarked;
