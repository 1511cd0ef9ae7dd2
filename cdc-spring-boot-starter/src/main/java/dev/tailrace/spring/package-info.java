/** Pipelines in a Spring Boot application: set up under {@code tailrace.pipelines}, and consumed by beans. */
@NullMarked
package dev.tailrace.spring;

import org.jspecify.annotations.NullMarked;
