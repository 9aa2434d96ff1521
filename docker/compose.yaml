# Kafka and two instances: CREDENCE_TOKEN=some-secret docker compose -f docker/compose.yaml up --build
# The dashboards are at 127.0.0.1:8080 and :8081, and Kafka at 127.0.0.1:9092.
x-common: &common
  image: ${CREDENCE_IMAGE:-credence}
  restart: on-failure
  stop_grace_period: 30s
  environment:
    CREDENCE_KAFKA_BOOTSTRAP_SERVERS: kafka:19092
    CREDENCE_TOKEN: ${CREDENCE_TOKEN:?set CREDENCE_TOKEN to a secret for the API}

x-instance: &instance
  <<: *common
  # The kafka service builds or pulls the image for all three.
  pull_policy: never
  depends_on: [kafka]

services:
  # This is Credence's embedded broker. A lone stock broker that is killed during a commit can leave that
  # transaction open for good.
  kafka:
    <<: *common
    build: {context: .., dockerfile: docker/Dockerfile}
    command: [broker, --data-dir=/data, "--share-as=kafka:19092"]
    # This user owns a volume that the apache/kafka image has written.
    user: "1000:0"
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/data/kafka"]
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/9092"]

  credence-1:
    <<: *instance
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["credence-1:/data"]

  credence-2:
    <<: *instance
    ports: ["127.0.0.1:8081:8080"]
    volumes: ["credence-2:/data"]

volumes:
  kafka:
  credence-1:
  credence-2:
