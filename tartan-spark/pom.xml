<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tartan</groupId>
    <artifactId>tartan-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tartan-spark</artifactId>
  <description>Runs Tartan on the tasks of a Spark barrier stage. Like Spark, it goes on the class path.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tartan</groupId>
      <artifactId>tartan-tensor</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- The cluster has it, and with it Netty. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-mllib_2.13</artifactId>
      <version>4.3.0</version>
      <scope>provided</scope>
    </dependency>
    <!-- Spark's own version. Maven would pick an older one, on which Spark SQL fails. -->
    <dependency>
      <groupId>org.scala-lang</groupId>
      <artifactId>scala-library</artifactId>
      <version>2.13.18</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.tartan</groupId>
      <artifactId>tartan-io</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tartan</groupId>
      <artifactId>tartan-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
