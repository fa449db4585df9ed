<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>popcorn</groupId>
    <artifactId>popcorn</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>popcorn-engine</artifactId>
  <description>XOR kernels, slice and reply stores, and the object server. Internal.</description>

  <properties>
    <test.jvm>--add-modules=jdk.incubator.vector</test.jvm>
  </properties>

  <dependencies>
    <dependency>
      <groupId>popcorn</groupId>
      <artifactId>popcorn-server</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <arg>--add-modules=jdk.incubator.vector</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <!-- The vector width is fixed for the life of a JVM, so the kernel's tests run once for each. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <excludes>**/KernelTest.java</excludes>
            </configuration>
          </execution>
          <execution>
            <id>128-bit-vectors</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>**/KernelTest.java</includes>
              <reportNameSuffix>128</reportNameSuffix>
              <systemPropertyVariables>
                <popcorn.vector.bits>128</popcorn.vector.bits>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>256-bit-vectors</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>**/KernelTest.java</includes>
              <reportNameSuffix>256</reportNameSuffix>
              <systemPropertyVariables>
                <popcorn.vector.bits>256</popcorn.vector.bits>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>512-bit-vectors</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>**/KernelTest.java</includes>
              <reportNameSuffix>512</reportNameSuffix>
              <systemPropertyVariables>
                <popcorn.vector.bits>512</popcorn.vector.bits>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The root's pom has the settings. -->
    <profile>
      <id>sanitized</id>
      <properties>
        <sanitized.tests>**/KernelTest.java</sanitized.tests>
        <sanitized.skip>false</sanitized.skip>
      </properties>
    </profile>
  </profiles>
</project>
