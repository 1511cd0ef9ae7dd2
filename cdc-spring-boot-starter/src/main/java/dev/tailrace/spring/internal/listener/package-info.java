/** Annotated methods as a sink. */
@NullMarked
package dev.tailrace.spring.internal.listener;

import org.jspecify.annotations.NullMarked;
