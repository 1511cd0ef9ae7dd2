@NullMarked
package dev.tailrace.cli.command;

import org.jspecify.annotations.NullMarked;
