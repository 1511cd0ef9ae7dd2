<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tailrace</groupId>
    <artifactId>tailrace</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>cdc-merge</artifactId>
  <description>MERGE SQL as text, and the sink that keeps warehouse tables equal to the source</description>

  <properties>
    <module.name>dev.tailrace.merge</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tailrace</groupId>
      <artifactId>cdc-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.tailrace</groupId>
      <artifactId>cdc-testkit</artifactId>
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
    <!-- The PostgreSQL driver's classes carry these annotations, and javac warns without them. -->
    <dependency>
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <version>3.55.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The checks of the generated dialects reuse the test fixtures. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
