<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>popcorn</groupId>
    <artifactId>popcorn</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>popcorn-store</artifactId>
  <description>Moves libraries through S3-compatible stores, and checks them. Internal.</description>

  <dependencies>
    <dependency>
      <groupId>popcorn</groupId>
      <artifactId>popcorn-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>s3</artifactId>
      <version>2.59.7</version>
      <exclusions>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>netty-nio-client</artifactId>
        </exclusion>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>apache-client</artifactId>
        </exclusion>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>apache5-client</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>url-connection-client</artifactId>
      <version>2.59.7</version>
    </dependency>
    <dependency>
      <groupId>popcorn</groupId>
      <artifactId>popcorn-jobs</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
