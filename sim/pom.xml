<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>popcorn</groupId>
    <artifactId>popcorn</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>popcorn-sim</artifactId>
  <description>Discrete-event simulator. Internal.</description>

  <properties>
    <test.jvm>${test.jvm.optimising}</test.jvm>
  </properties>

  <dependencies>
    <dependency>
      <groupId>popcorn</groupId>
      <artifactId>popcorn-plan</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
