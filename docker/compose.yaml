# Kafka and two instances: CREDENCE_TOKEN=some-secret docker compose -f docker/compose.yaml up --build
# The dashboards are at 127.0.0.1:8080 and :8081, and Kafka at 127.0.0.1:9092.
x-credence: &credence
  image: ${CREDENCE_IMAGE:-credence}
  depends_on: [kafka]
  restart: on-failure
  stop_grace_period: 30s
  environment:
    CREDENCE_KAFKA_BOOTSTRAP_SERVERS: kafka:19092
    CREDENCE_TOKEN: ${CREDENCE_TOKEN:?set CREDENCE_TOKEN to a secret for the API}

services:
  kafka:
    image: ${KAFKA_IMAGE:-apache/kafka:4.4.0}
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INSIDE://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INSIDE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1

  credence-1:
    <<: *credence
    build: {context: .., dockerfile: docker/Dockerfile}
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["credence-1:/data"]

  credence-2:
    <<: *credence
    build: {context: .., dockerfile: docker/Dockerfile}
    ports: ["127.0.0.1:8081:8080"]
    volumes: ["credence-2:/data"]

volumes:
  kafka:
  credence-1:
  credence-2:
