<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>popcorn</groupId>
    <artifactId>popcorn</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>popcorn-service</artifactId>
  <description>What both servers share: the HTTP listener and its error replies. Internal.</description>

  <dependencies>
    <dependency>
      <groupId>popcorn</groupId>
      <artifactId>popcorn-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-web</artifactId>
      <version>5.2.3</version>
    </dependency>
  </dependencies>
</project>
