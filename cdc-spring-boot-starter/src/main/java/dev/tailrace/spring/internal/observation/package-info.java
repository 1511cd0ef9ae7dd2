/** Health and metrics, each only if its library is there. */
@NullMarked
package dev.tailrace.spring.internal.observation;

import org.jspecify.annotations.NullMarked;
