<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tailrace</groupId>
    <artifactId>tailrace</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>cdc-sqlserver</artifactId>
  <description>SQL Server as a source, from its change tables</description>

  <properties>
    <module.name>dev.tailrace.sqlserver</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tailrace</groupId>
      <artifactId>cdc-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
    </dependency>
    <dependency>
      <groupId>com.microsoft.sqlserver</groupId>
      <artifactId>mssql-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tailrace</groupId>
      <artifactId>cdc-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tailrace</groupId>
      <artifactId>cdc-models</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tailrace</groupId>
      <artifactId>cdc-merge</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.shardingsphere</groupId>
      <artifactId>shardingsphere-parser-sql-sqlserver</artifactId>
      <version>5.5.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
