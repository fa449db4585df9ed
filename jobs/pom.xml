<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>popcorn</groupId>
    <artifactId>popcorn</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>popcorn-jobs</artifactId>
  <description>Runs work on a few threads. Internal.</description>

  
</project>
