<?xml version="1.0" encoding="UTF-8"?>
<ruleset name="CubeReader" xmlns="http://pmd.sourceforge.net/ruleset/2.0.0">
  <description>Maven's default rules. JUnit's assertions are meant to be imported.</description>
  <rule ref="rulesets/java/maven-pmd-plugin-default.xml">
    <exclude name="TooManyStaticImports"/>
  </rule>
</ruleset>
