<?xml version="1.0" encoding="UTF-8"?>
<!-- Lets Maven copy other projects' artifacts out of the usual local repository, which it then only reads. -->
<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0">
  <profiles>
    <profile>
      <id>downloaded</id>
      <activation>
        <property>
          <name>env.MAVEN_REPOSITORY</name>
        </property>
      </activation>
      <repositories>
        <repository>
          <id>downloaded</id>
          <url>file://${env.MAVEN_REPOSITORY}</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
          <snapshots>
            <enabled>false</enabled>
          </snapshots>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>downloaded</id>
          <url>file://${env.MAVEN_REPOSITORY}</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
          <snapshots>
            <enabled>false</enabled>
          </snapshots>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
</settings>
