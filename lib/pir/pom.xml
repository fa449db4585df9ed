<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>popcorn</groupId>
    <artifactId>popcorn</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>popcorn-pir</artifactId>
  <description>Private information retrieval: XOR shares, retrieval on Microsoft SEAL, and the VOPRF. Internal.</description>

  <properties>
    <test.jvm>--add-modules=jdk.incubator.vector</test.jvm>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcprov-jdk18on</artifactId>
      <version>1.87</version>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
      <version>5.19.1</version>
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
      <!-- The vector width is fixed for the life of a JVM. The other tests run at the processor's own. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>128-bit-vectors</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>**/InnerProductsTest.java</includes>
              <reportNameSuffix>128</reportNameSuffix>
              <systemPropertyVariables>
                <popcorn.vector.bits>128</popcorn.vector.bits>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>512-bit-vectors</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>**/InnerProductsTest.java</includes>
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
        <sanitized.tests>**/InnerProductsTest.java,**/ExpansionTest.java,**/NativeKernelTest.java</sanitized.tests>
        <sanitized.skip>false</sanitized.skip>
      </properties>
    </profile>
  </profiles>
</project>
