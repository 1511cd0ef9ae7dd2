@NullMarked
package dev.tailrace.examples;

import org.jspecify.annotations.NullMarked;
