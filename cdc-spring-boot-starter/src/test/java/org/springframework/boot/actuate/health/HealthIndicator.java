package org.springframework.boot.actuate.health;

/** Stands in for Spring Boot 3's, which is only looked for by name. */
public interface HealthIndicator {}
