<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: importing this must not also fix the versions of Tartan's test libraries. -->
  <groupId>dev.tartan</groupId>
  <artifactId>tartan-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>The versions of Tartan's modules that belong together.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.tartan</groupId>
        <artifactId>tartan-array</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tartan</groupId>
        <artifactId>tartan-layout</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tartan</groupId>
        <artifactId>tartan-comm</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tartan</groupId>
        <artifactId>tartan-plan</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tartan</groupId>
        <artifactId>tartan-linalg</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tartan</groupId>
        <artifactId>tartan-tensor</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tartan</groupId>
        <artifactId>tartan-io</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tartan</groupId>
        <artifactId>tartan-kotlin</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tartan</groupId>
        <artifactId>tartan-arrow</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tartan</groupId>
        <artifactId>tartan-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
