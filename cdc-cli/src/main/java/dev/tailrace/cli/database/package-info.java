@NullMarked
package dev.tailrace.cli.database;

import org.jspecify.annotations.NullMarked;
