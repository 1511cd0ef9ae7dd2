/** PostgreSQL as a source. Start at {@link dev.tailrace.postgres.PostgresSource}. */
@NullMarked
package dev.tailrace.postgres;

import org.jspecify.annotations.NullMarked;
