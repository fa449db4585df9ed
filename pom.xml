<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>popcorn</groupId>
  <artifactId>popcorn</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <description>Private media delivery: nobody learns which film a viewer watches.</description>

  <modules>
    <module>lib/base</module>
    <module>lib/mp4</module>
    <module>lib/pir</module>
    <module>lib/core</module>
    <module>lib/plan</module>
    <module>lib/server</module>
    <module>lib/natives</module>
    <module>sim</module>
    <module>planner</module>
    <module>engine</module>
    <module>peers</module>
    <module>keyserver</module>
    <module>client</module>
    <module>tools/packager</module>
    <module>tools/calibrate</module>
    <module>tools/cli</module>
    <module>tools/bench</module>
    <module>system</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>21</maven.compiler.release>
    <!-- Reference data that the project does not carry; tests that are about it are skipped without it. -->
    <popcorn.shared>${maven.multiModuleProjectDirectory}/../shared</popcorn.shared>
    <!-- How many times their cases the longest seeded tests run. -->
    <popcorn.depth>1</popcorn.depth>
    <!-- Most tests end before the optimising compiler would repay its time. The rest have it inline less. -->
    <test.jvm>-XX:TieredStopAtLevel=1</test.jvm>
    <test.jvm.optimising>-XX:MaxInlineLevel=4 -XX:FreqInlineSize=100 -XX:InlineSmallCode=600 -Xmn192m</test.jvm.optimising>
    <errorprone>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-sources/.*</errorprone>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>2.23.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>info.picocli</groupId>
        <artifactId>picocli</artifactId>
        <version>4.7.7</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <archive>
              <manifest>
                <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
              </manifest>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <argLine>--enable-native-access=ALL-UNNAMED -XX:+UseSerialGC -Xmn48m ${test.jvm}</argLine>
            <systemPropertyVariables>
              <popcorn.root>${maven.multiModuleProjectDirectory}</popcorn.root>
              <popcorn.shared>${popcorn.shared}</popcorn.shared>
              <popcorn.depth>${popcorn.depth}</popcorn.depth>
              <!-- As the player sets it. It is read once, and a test's own server may come first. -->
              <sun.net.httpserver.nodelay>true</sun.net.httpserver.nodelay>
            </systemPropertyVariables>
            <properties>
              <configurationParameters>
                jqwik.database =
                jqwik.edgecases.default = NONE
                jqwik.seeds.whenfixed = ALLOW
                jqwik.reporting.onlyfailures = true
              </configurationParameters>
            </properties>
          </configuration>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <palantirJavaFormat>
                <version>2.103.0</version>
              </palantirJavaFormat>
            </java>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
          <executions>
            <execution>
              <phase>package</phase>
              <goals>
                <goal>copy-dependencies</goal>
              </goals>
              <configuration>
                <includeScope>runtime</includeScope>
                <outputDirectory>${project.build.directory}/lib</outputDirectory>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- Formatting, Error Prone on all code and NullAway on the source; "make test" also fails on their warnings. -->
    <profile>
      <id>lint</id>
      <build>
        <!-- Its own folder, so that classes compiled without the checks are never taken as checked. -->
        <directory>${project.basedir}/target/lint</directory>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-XDaddTypeAnnotationsToSymbol=true</arg>
              </compilerArgs>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.53.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=popcorn -XepOpt:NullAway:ExcludedFieldAnnotations=picocli.CommandLine,org.openjdk.jmh.annotations.Param</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- The native kernel's tests again, under AddressSanitizer, and on the newest JDK so that both ways to call it run. -->
    <profile>
      <id>sanitized</id>
      <properties>
        <sanitized.skip>true</sanitized.skip>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>sanitized</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <skip>${sanitized.skip}</skip>
                  <includes>${sanitized.tests}</includes>
                  <reportNameSuffix>sanitized</reportNameSuffix>
                  <jvm>${sanitized.jdk}/bin/java</jvm>
                  <environmentVariables>
                    <POPCORN_KERNEL_LIB>${sanitized.kernel}</POPCORN_KERNEL_LIB>
                    <LD_PRELOAD>${sanitized.runtime}</LD_PRELOAD>
                    <!-- The JVM handles its own faults, and does not free everything at its end. -->
                    <ASAN_OPTIONS>handle_segv=0:detect_leaks=0</ASAN_OPTIONS>
                  </environmentVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
