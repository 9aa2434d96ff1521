# A company cluster with SASL and TLS, whose topics are made by its operators.
name: rates
kafka:
  bootstrap.servers: ${KAFKA_SERVERS}
  security.protocol: SASL_SSL
  sasl.mechanism: SCRAM-SHA-512
  sasl.jaas.config: >-
    org.apache.kafka.common.security.scram.ScramLoginModule required
    username="${KAFKA_USER}" password="${KAFKA_PASSWORD}";
partitions: 12
topics:
  create: false
  names: {snapshots: analytics.rates.snapshots}
http:
  host: 0.0.0.0
  token: ${CREDENCE_TOKEN}
  advertise: ${POD_IP}:8080
