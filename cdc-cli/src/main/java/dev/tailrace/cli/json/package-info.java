@NullMarked
package dev.tailrace.cli.json;

import org.jspecify.annotations.NullMarked;
