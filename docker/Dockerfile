# From the repository's root: docker build -f docker/Dockerfile -t credence .
ARG MAVEN_IMAGE=maven:3.10-eclipse-temurin-25
ARG JRE_IMAGE=eclipse-temurin:25-jre

FROM ${MAVEN_IMAGE} AS build
WORKDIR /source
COPY pom.xml .
COPY src/main src/main
RUN mvn --batch-mode --quiet -Dquick -Dmaven.test.skip -Dassembly.skipAssembly package

FROM ${JRE_IMAGE}
COPY --from=build /source/target/credence-app.jar /opt/credence/lib/
COPY bin /opt/credence/bin
COPY docker/credence.yaml docker/healthcheck /opt/credence/
# Half of the memory is left for RocksDB and Java itself, which live outside the heap.
# A volume that is mounted at /data/kafka, as for the broker, takes its rights from that folder.
RUN echo -XX:MaxRAMPercentage=50 >>/opt/credence/bin/jvm.options \
    && mkdir -p /opt/credence/plugins /data/kafka && chown -R 10001:0 /data && chmod -R g+w /data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
# Pods that each started a broker of their own would each count a part of the events.
ENV CREDENCE_EMBEDDED_BROKER=false \
    CREDENCE_HTTP_HOST=0.0.0.0 \
    CREDENCE_CONFIG=/opt/credence/credence.yaml
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["bash", "/opt/credence/healthcheck"]
ENTRYPOINT ["/opt/credence/bin/credence"]
CMD ["run"]
