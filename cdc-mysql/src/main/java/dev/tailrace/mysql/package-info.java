@NullMarked
package dev.tailrace.mysql;

import org.jspecify.annotations.NullMarked;
