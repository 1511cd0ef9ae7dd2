/** The keys under {@code tailrace}, and what they do to the builders. */
@NullMarked
package dev.tailrace.spring.internal.config;

import org.jspecify.annotations.NullMarked;
