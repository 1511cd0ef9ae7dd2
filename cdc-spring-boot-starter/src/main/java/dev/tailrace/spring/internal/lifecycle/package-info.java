/** Pipelines that start and stop with the context. */
@NullMarked
package dev.tailrace.spring.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
