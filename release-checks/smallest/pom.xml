<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>com.example</groupId>
    <artifactId>release-checks</artifactId>
    <version>1</version>
  </parent>
  <artifactId>smallest</artifactId>
  <packaging>pom</packaging>
  <description>What the first program depends on, for the consumer's tests to weigh</description>

  <dependencies>
    <dependency>
      <groupId>dev.tailrace</groupId>
      <artifactId>cdc-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tailrace</groupId>
      <artifactId>cdc-postgres</artifactId>
    </dependency>
  </dependencies>
</project>
