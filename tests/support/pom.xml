<!-- Resolves the Apache Kafka broker that the tests run. Keep it at docker-compose.yml's version. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>chunav</groupId>
  <artifactId>test-broker</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>4.4.0</version>
    </dependency>
  </dependencies>
</project>
