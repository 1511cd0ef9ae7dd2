@NullMarked
package dev.tailrace.cli.run;

import org.jspecify.annotations.NullMarked;
