<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tailrace</groupId>
    <artifactId>tailrace</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>dialect-checks</artifactId>
  <packaging>pom</packaging>
  <description>The generated SQL against engines and grammars that are too heavy for the quick tests</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tailrace</groupId>
      <artifactId>cdc-merge</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tailrace</groupId>
      <artifactId>cdc-merge</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
