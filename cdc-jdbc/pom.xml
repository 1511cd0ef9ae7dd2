<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tailrace</groupId>
    <artifactId>tailrace</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>cdc-jdbc</artifactId>
  <description>Any JDBC database as a source with no log: poll, diff and reload</description>

  <properties>
    <module.name>dev.tailrace.jdbc</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tailrace</groupId>
      <artifactId>cdc-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tailrace</groupId>
      <artifactId>cdc-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tailrace</groupId>
      <artifactId>cdc-merge</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tailrace</groupId>
      <artifactId>cdc-postgres</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tailrace</groupId>
      <artifactId>cdc-mysql</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
