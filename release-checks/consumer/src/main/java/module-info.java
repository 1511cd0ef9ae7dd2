module com.example.shop {
    requires com.zaxxer.hikari;
    requires dev.tailrace.core;
    requires dev.tailrace.jdbc;
    requires dev.tailrace.merge;
    requires dev.tailrace.parquet;
    requires dev.tailrace.postgres;
    requires dev.tailrace.testkit;
    requires java.sql;
}
