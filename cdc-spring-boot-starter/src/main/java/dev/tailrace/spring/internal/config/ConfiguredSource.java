package dev.tailrace.spring.internal.config;

import dev.tailrace.Source;
import dev.tailrace.SourceBuilder;
import dev.tailrace.internal.jdbc.JdbcUrl;
import dev.tailrace.internal.source.FixedCredentials;
import dev.tailrace.internal.source.SourceKind;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.context.ApplicationContext;
import org.springframework.util.StringUtils;

/** Makes the source that a pipeline's keys describe. */
public final class ConfiguredSource {
    private final Keys pipeline;
    private final Keys keys;
    private final SourceProperties source;

    public ConfiguredSource(Keys pipeline, SourceProperties source) {
        this.pipeline = pipeline;
        this.keys = pipeline.under("source");
        this.source = source;
    }

    public Source build(ApplicationContext context, Consumer<SourceBuilder<?>> customizer) {
        if (source.bean() != null) {
            if (!source.hasOnlyABean()) {
                throw Keys.error(
                        keys.name("bean") + " has other keys beside it, which would have no effect.",
                        "remove them, and set those options where the bean is made.");
            }
            return keys.bean("bean", source.bean(), Source.class, context);
        }
        Database database = Database.of(source, keys, context);
        SourceKind<?> kind = keys.read("url", () -> SourceKind.of(database.url()));
        Optional<FixedCredentials> credentials = credentials(database);
        Map<String, String> options =
                source.options() == null ? Map.of() : source.options().asText();
        return pipeline.read(
                "source",
                () -> kind.source(database.url(), options, builder -> {
                    credentials.ifPresent(builder::credentials);
                    select(builder);
                    connect(builder);
                    customizer.accept(builder);
                }));
    }

    /** Empty where the URL says it all. */
    private Optional<FixedCredentials> credentials(Database database) {
        Optional<String> user = Optional.ofNullable(database.username()).filter(StringUtils::hasText);
        Optional<String> password = Optional.ofNullable(database.password()).filter(StringUtils::hasLength);
        if (user.isEmpty() && password.isEmpty()) {
            return Optional.empty();
        }
        JdbcUrl url = keys.read("url", () -> JdbcUrl.parse(database.url()));
        return Optional.of(keys.required(
                "username", FixedCredentials.of(url, user, password).orElse(null)));
    }

    private void select(SourceBuilder<?> builder) {
        source.tables().forEach(name -> keys.set("tables", name, builder::tables));
        source.excludeTables().forEach(name -> keys.set("exclude-tables", name, builder::excludeTables));
        source.excludeColumns().forEach(name -> keys.set("exclude-columns", name, builder::excludeColumns));
        for (SourceProperties.Filter filter : source.filters()) {
            String table = keys.required("filters[].table", filter.table());
            keys.set("filters", keys.required("filters[].where", filter.where()), where -> builder.where(table, where));
        }
        for (SourceProperties.Mask mask : source.masks()) {
            String replacement = mask.replacement();
            keys.set(
                    "masks",
                    keys.required("masks[].column", mask.column()),
                    replacement == null ? builder::mask : column -> builder.mask(column, replacement));
        }
        keys.set(
                "hash",
                source.hash(),
                hash -> builder.hash(
                        keys.required("hash.secret", hash.secret()),
                        hash.columns().toArray(String[]::new)));
        if (source.pushDown()) {
            builder.pushDown();
        }
    }

    private void connect(SourceBuilder<?> builder) {
        keys.set("network-timeout", source.networkTimeout(), builder::networkTimeout);
        keys.set("snapshot-replica", source.snapshotReplica(), builder::snapshotReplica);
        keys.set("max-row-size", source.maxRowSize(), size -> builder.maxRowBytes(size.toBytes()));
    }
}
