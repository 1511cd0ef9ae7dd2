package dev.tailrace.merge;

/** A kind of target database. More will be added, so a switch over these needs a default. */
public enum Dialect {
    /** Version 1.4 or later. */
    DUCKDB,
    /** {@link MergeSink} needs version 14 or later, and the text of {@link MergeSql} 15 or later. */
    POSTGRESQL,
    /** Version 8.0 or later. */
    MYSQL,
    /** Version 10.6 or later. It differs from {@link #MYSQL} in its collations and its limit on recursion. */
    MARIADB,
    /** Version 3.37 or later. */
    SQLITE,
    /** Version 2.3 or later. */
    H2,
    /** Version 2016 or later. This and the following have only the text of {@link MergeSql}, and no sink. */
    SQLSERVER,
    /** Version 12.2 or later. */
    ORACLE,
    /** Snowflake's standard tables. No real warehouse has run this text. */
    SNOWFLAKE,
    /** GoogleSQL, in which a schema is a dataset. No real warehouse has run this text. */
    BIGQUERY,
    /** Amazon Redshift. No real warehouse has run this text. */
    REDSHIFT,
    /** Delta tables, on Databricks or on Spark. */
    DATABRICKS,
    /** Iceberg tables on Spark 3.5 or later. */
    SPARK,
    /** For a catalog that has MERGE, such as Iceberg. */
    TRINO
}
