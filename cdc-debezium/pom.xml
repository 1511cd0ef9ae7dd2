<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tailrace</groupId>
    <artifactId>tailrace</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>cdc-debezium</artifactId>
  <description>Debezium's event format, and its stored offsets</description>

  <properties>
    <module.name>dev.tailrace.debezium</module.name>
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
  </dependencies>
</project>
