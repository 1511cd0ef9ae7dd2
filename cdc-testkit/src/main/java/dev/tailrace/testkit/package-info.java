@NullMarked
package dev.tailrace.testkit;

import org.jspecify.annotations.NullMarked;
