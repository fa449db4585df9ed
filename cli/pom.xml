<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>popcorn</groupId>
    <artifactId>popcorn</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>popcorn-cli</artifactId>
  <description>The popcorn command, and the end-to-end tests. Internal.</description>

  <properties>
    <test.jvm>--enable-native-access=ALL-UNNAMED --add-modules=jdk.incubator.vector</test.jvm>
  </properties>

  <dependencies>
    <dependency>
      <groupId>popcorn</groupId>
      <artifactId>popcorn-planner</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>popcorn</groupId>
      <artifactId>popcorn-terminal</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>popcorn</groupId>
      <artifactId>popcorn-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>popcorn</groupId>
      <artifactId>popcorn-keyserver</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>popcorn</groupId>
      <artifactId>popcorn-packager</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>popcorn</groupId>
      <artifactId>popcorn-client</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The launchers and the distribution archive run from target/lib. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <outputDirectory>${project.build.directory}/lib</outputDirectory>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
