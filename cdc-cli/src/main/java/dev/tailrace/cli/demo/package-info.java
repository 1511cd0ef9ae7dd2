@NullMarked
package dev.tailrace.cli.demo;

import org.jspecify.annotations.NullMarked;
