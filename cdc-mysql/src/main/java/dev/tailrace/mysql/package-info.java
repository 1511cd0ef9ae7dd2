/** MySQL and MariaDB as a source. Start at {@link dev.tailrace.mysql.MySqlSource}. */
@NullMarked
package dev.tailrace.mysql;

import org.jspecify.annotations.NullMarked;
