<?xml version="1.0" encoding="UTF-8"?>
<!-- The archive that runs from any folder with only a JRE. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <files>
    <file>
      <source>${project.build.directory}/credence-app.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>bin/credence</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>${project.basedir}</directory>
      <outputDirectory/>
      <includes>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>bin/*.options</include>
        <include>config/**</include>
        <include>docs/**</include>
        <include>plugins/README.md</include>
        <include>topology/**</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
