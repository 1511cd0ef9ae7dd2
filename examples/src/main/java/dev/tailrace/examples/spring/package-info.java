/** A Spring Boot service. */
@NullMarked
package dev.tailrace.examples.spring;

import org.jspecify.annotations.NullMarked;
