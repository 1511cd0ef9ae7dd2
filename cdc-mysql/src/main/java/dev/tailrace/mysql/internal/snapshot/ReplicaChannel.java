package dev.tailrace.mysql.internal.snapshot;

import static java.util.stream.Collectors.joining;

import dev.tailrace.TableId;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.mysql.internal.binlog.Coordinates;
import dev.tailrace.mysql.internal.connection.Server;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a replica says of its link to one source. The fields' names are in lower case and in MySQL's newer words. */
record ReplicaChannel(Map<String, String> fields) {
    /** Null if the replica has no link to that source. */
    static @Nullable ReplicaChannel from(Server source, Connection connection, Server replica) throws SQLException {
        String query = replica.mariaDb()
                ? "SHOW ALL SLAVES STATUS"
                : replica.version() >= 80022 ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS";
        return Sql.list(connection, query, ReplicaChannel::read).stream()
                .filter(channel -> channel.field(source.mariaDb() ? "source_server_id" : "source_uuid")
                        .equals(source.instance()))
                .findFirst()
                .orElse(null);
    }

    private static ReplicaChannel read(ResultSet row) throws SQLException {
        Map<String, String> fields = new HashMap<>();
        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            String name = row.getMetaData().getColumnLabel(i).toLowerCase(Locale.ROOT);
            fields.put(
                    name.replace("master", "source").replace("slave", "replica"),
                    Objects.toString(row.getString(i), ""));
        }
        return new ReplicaChannel(fields);
    }

    /** All below this place in the source's log is applied, also by MySQL's parallel workers. */
    Coordinates applied() {
        String file = field("relay_source_log_file");
        return file.isEmpty()
                ? Coordinates.startOf("none.0")
                : Coordinates.parse(file + ":" + field("exec_source_log_pos"));
    }

    boolean isRunning() {
        return field("replica_io_running").equals("Yes")
                && field("replica_sql_running").equals("Yes");
    }

    /** A filtered replica counts the transactions that it skips as applied. */
    boolean mayLeaveOut(TableId table) {
        String name = table.schema() + "." + table.name();
        boolean listsTables = !field("replicate_do_table").isEmpty()
                || !field("replicate_wild_do_table").isEmpty();
        return (!field("replicate_do_db").isEmpty() && !lists("replicate_do_db", table.schema()))
                || lists("replicate_ignore_db", table.schema())
                || (listsTables && !lists("replicate_do_table", name) && !matches("replicate_wild_do_table", name))
                || lists("replicate_ignore_table", name)
                || matches("replicate_wild_ignore_table", name)
                || Arrays.asList(field("replicate_rewrite_db").split("[(), ]|->", -1))
                        .contains(table.schema())
                || !field("replicate_ignore_server_ids").isEmpty()
                || !field("replicate_do_domain_ids").isEmpty()
                || !field("replicate_ignore_domain_ids").isEmpty();
    }

    private boolean lists(String filter, String name) {
        return Arrays.asList(field(filter).split(",", -1)).contains(name);
    }

    private boolean matches(String filter, String name) {
        return Arrays.stream(field(filter).split(",", -1))
                .anyMatch(like -> pattern(like).matcher(name).matches());
    }

    private static Pattern pattern(String like) {
        return Pattern.compile(
                Pattern.compile("\\\\?.")
                        .matcher(like)
                        .results()
                        .map(part -> switch (part.group()) {
                            case "%" -> ".*";
                            case "_" -> ".";
                            default -> Pattern.quote(part.group().replaceFirst("^\\\\", ""));
                        })
                        .collect(joining()),
                Pattern.CASE_INSENSITIVE);
    }

    private String field(String name) {
        return fields.getOrDefault(name, "");
    }
}
