package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.broker.Ports;
import dev.credence.internal.cli.Cli;
import dev.credence.internal.client.Futures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecuredClusterIT {
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  @Test
  void itRunsWithSaslTlsAndExactlyTheAclsThatCheckPrints(@TempDir Path folder) throws Exception {
    String store = folder.resolve("keys.p12").toString();
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    assertThat(
            new ProcessBuilder(
                    keytool,
                    "-genkeypair",
                    "-keyalg",
                    "EC",
                    "-dname",
                    "CN=localhost",
                    "-ext",
                    "san=ip:127.0.0.1",
                    "-keystore",
                    store,
                    "-storepass",
                    "hunter2")
                .start()
                .waitFor())
        .isZero();
    int[] ports = IntStream.generate(() -> Ports.orAnyFree(0)).distinct().limit(3).toArray();
    String secured = "--bootstrap-servers=127.0.0.1:" + ports[1];
    try (Child broker =
            Brokers.separate(
                    folder,
                    "broker",
                    ports[0],
                    "listeners=PLAINTEXT://127.0.0.1:%d,SASL_SSL://127.0.0.1:%d,CONTROLLER://127.0.0.1:%d"
                        .formatted(ports[0], ports[1], ports[2]),
                    "listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT",
                    "controller.quorum.voters=1@127.0.0.1:" + ports[2],
                    "ssl.keystore.location=" + store,
                    "ssl.keystore.password=hunter2",
                    "sasl.enabled.mechanisms=PLAIN",
                    "listener.name.sasl_ssl.plain.sasl.jaas.config="
                        + LOGIN
                        + "user_rates=\"hunter2\";",
                    "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                    "super.users=User:ANONYMOUS")
                .awaitRunning();
        Bed bed = new Bed(folder, "127.0.0.1:" + ports[0], "")) {
      String yaml =
          """
          name: %s
          partitions: 3
          topics: {create: false}
          kafka:
            security.protocol: SASL_SSL
            sasl.mechanism: PLAIN
            sasl.jaas.config: %s username="rates" password="hunter2";
            ssl.truststore.location: %s
            ssl.truststore.password: hunter2
            repartition.purge.interval.ms: 1000
          """
              .formatted(bed.name, LOGIN, store);
      String config = "--config=" + Files.writeString(folder.resolve("secured.yaml"), yaml);
      for (String wrong :
          List.of(
              yaml.replace("\"hunter2\"", "\"hunter22\""),
              yaml.replace("password=\"hunter2\"", "hunter2"))) {
        Cli refused =
            Cli.run(
                "",
                "check",
                "--cluster",
                "--config=" + Files.writeString(folder.resolve("wrong.yaml"), wrong),
                secured);
        assertThat(refused.err())
            .containsAnyOf("Authentication failed", "sasl.jaas.config")
            .doesNotContain("hunter2");
      }
      assertThat(Cli.run("", "check", "--cluster", config, secured).err())
          .containsIgnoringCase("authorization failed");

      Futures.await(
          bed.admin.createAcls(acls(Cli.run("", "check", "--topics", config).out())).all(),
          "grant");
      Bed.eventually(() ->
          assertThat(Cli.run("", "check", "--cluster", config, secured).err())
              .contains("is ready"));
      try (Child instance =
              Child.credence(folder, "run", "--http-port=0", config, secured).awaitRunning();
          Load load = new Load(bed)) {
        Thread.sleep(3000);
        load.verify();
        Api api = new Api(instance);
        assertThat(
                api.call(
                        "POST",
                        "/v1/observations",
                        "{\"key\":1,\"outcome\":1}{\"key\":1,\"outcome\":1}")
                    .statusCode())
            .isEqualTo(202);
        assertThat(api.json("/v1/rejects").path("rejects")).isEmpty();
        assertThat(Cli.run("", "send", "config/coin.jsonl", config, secured).status()).isZero();
        assertThat(Cli.run("", "tail", "weights", "--until-end", config, secured).lines())
            .isNotEmpty();
        assertThat(instance.output()).doesNotContain("hunter2", "failed");
      }
    }
  }

  private static List<AclBinding> acls(String printed) {
    List<AclBinding> acls = new ArrayList<>();
    for (String line :
        printed.lines().dropWhile(line -> !line.startsWith("resource")).skip(1).toList()) {
      String[] cells = line.split("[ ,]+", -1);
      ResourcePattern resource =
          new ResourcePattern(
              ResourceType.valueOf(cells[0]), cells[2], PatternType.valueOf(cells[1]));
      Stream.of(cells)
          .skip(3)
          .map(AclOperation::valueOf)
          .forEach(allowed ->
              acls.add(
                  new AclBinding(
                      resource,
                      new AccessControlEntry(
                          "User:rates", "*", allowed, AclPermissionType.ALLOW))));
    }
    return acls;
  }
}
