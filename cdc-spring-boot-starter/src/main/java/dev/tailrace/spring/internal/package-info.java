/** What Spring Boot finds by itself. */
@NullMarked
package dev.tailrace.spring.internal;

import org.jspecify.annotations.NullMarked;
