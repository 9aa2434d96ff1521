package dev.credence.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.credence.internal.broker.Ports;
import dev.credence.internal.output.JsonInput;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Counts;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Debezium's own engine on a real PostgreSQL, which Debian's package installs. */
@Tag("long")
class DebeziumIT {
  private static final String SETTINGS =
"""
inputs:
  - {topic: NAME.public.parts, envelope: debezium, fields: {key: line, outcome: defective, time: tested_at}}
  - {topic: NAME.public.parts, envelope: debezium, key: by-id, fields: {arm: line, outcome: defective, trialId: id}}
""";

  /** PostgreSQL refuses to run as root. */
  private static List<String> command(Path bin, String program, String... arguments) {
    Stream<String> user =
        System.getProperty("user.name").equals("root")
            ? Stream.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups")
            : Stream.empty();
    return Stream.of(user, Stream.of(bin.resolve(program).toString()), Stream.of(arguments))
        .flatMap(words -> words)
        .toList();
  }

  @Test
  void theCountsEndEqualToTheTables(@TempDir Path folder) throws IOException, SQLException {
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    assumeTrue(versions != null && versions.length > 0, "PostgreSQL is not installed");
    Path bin = requireNonNull(versions)[0].toPath().resolve("bin");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    String port = String.valueOf(Ports.orAnyFree(0));
    try (Child init =
        Child.program(
            folder, command(bin, "initdb", "-D", "db", "-U", "postgres", "-A", "trust"))) {
      assertThat(init.awaitExit(Duration.ofMinutes(1))).as(init.output()).isZero();
    }
    Child postgres =
        Child.program(
            folder,
            command(
                bin,
                "postgres",
                "-D",
                "db",
                "-p",
                port,
                "-k",
                "",
                "-h",
                "127.0.0.1",
                "-c",
                "wal_level=logical"));
    try {
      Bed.eventually(() -> assertThat(postgres.output()).contains("ready to accept"));
      try (Connection connection =
              DriverManager.getConnection(
                  "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres");
          Statement sql = connection.createStatement();
          Bed bed = new Bed(folder, Brokers.shared(), SETTINGS)) {
        follow(sql, bed, port);
      }
    } finally {
      postgres.stop();
    }
  }

  private static void follow(Statement sql, Bed bed, String port) throws SQLException, IOException {
    sql.execute(
        "CREATE TABLE parts (id serial PRIMARY KEY, line text NOT NULL, defective boolean, tested_at timestamptz, note text); ALTER TABLE parts REPLICA IDENTITY FULL");
    String insert =
        "INSERT INTO parts (line, defective, tested_at) SELECT 'line-' || i % 4, CASE WHEN i % 11 > 0 THEN i % 7 = 0 END, now() - i * interval '1 minute' FROM generate_series(1, 1000) i";
    sql.execute(insert);
    CompletableFuture<Void> started = new CompletableFuture<>();
    try (DebeziumEngine<ChangeEvent<String, String>> engine = engine(bed, port, started)) {
      new Thread(engine).start();
      started.orTimeout(1, TimeUnit.MINUTES).join();
      try (Child instance = bed.start("one")) {
        awaitTable(sql, bed);
        sql.execute(insert);
        sql.execute(
            "UPDATE parts SET defective = NOT defective WHERE id % 5 = 0; UPDATE parts SET line = 'line-0' WHERE id % 13 = 0; UPDATE parts SET note = 'seen'");
      }
      sql.execute(
          "UPDATE parts SET defective = true WHERE defective IS NULL AND id % 2 = 0; UPDATE parts SET defective = NULL WHERE id % 17 = 0; UPDATE parts SET id = id + 5000 WHERE id % 19 = 0; DELETE FROM parts WHERE id % 3 = 0");
      bed.start("one");
      awaitTable(sql, bed);
      assertThat(bed.records(Topic.REJECTS)).isEmpty();
    }
  }

  private static DebeziumEngine<ChangeEvent<String, String>> engine(
      Bed bed, String port, CompletableFuture<Void> started) {
    Properties properties = new Properties();
    properties.putAll(
        Map.of(
            "name",
            bed.name,
            "connector.class",
            "io.debezium.connector.postgresql.PostgresConnector",
            "offset.storage",
            "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
            "topic.prefix",
            bed.name,
            "plugin.name",
            "pgoutput",
            "database.hostname",
            "127.0.0.1",
            "database.port",
            port,
            "database.user",
            "postgres",
            "database.dbname",
            "postgres"));
    return DebeziumEngine.create(io.debezium.engine.format.Json.class)
        .using(properties)
        .using((success, message, failure) -> {
          if (!success) {
            started.completeExceptionally(new IllegalStateException(message, failure));
          }
        })
        .using(
            new DebeziumEngine.ConnectorCallback() {
              @Override
              public void taskStarted() {
                started.complete(null);
              }
            })
        .notifying((ChangeEvent<String, String> change) -> {
          var _ =
              bed.producer.send(
                  new ProducerRecord<>(
                      change.destination(),
                      change.key().getBytes(UTF_8),
                      change.value() == null ? null : change.value().getBytes(UTF_8)));
        })
        .build();
  }

  private static void awaitTable(Statement sql, Bed bed) throws SQLException {
    Map<String, Counts> expected = new HashMap<>();
    try (ResultSet rows =
        sql.executeQuery(
            "SELECT line, count(*) FILTER (WHERE defective), count(defective) FROM parts GROUP BY line")) {
      while (rows.next()) {
        Counts counts = new Counts(rows.getDouble(2), rows.getDouble(3));
        expected.put(rows.getString(1), counts);
        expected.put("by-id|" + rows.getString(1), counts);
      }
    }
    Bed.eventually(() ->
        assertThat(
                bed.records(Topic.SNAPSHOTS).stream()
                    .collect(
                        Collectors.toMap(
                            record -> new String(record.key(), UTF_8),
                            record -> JsonInput.decode(record.value(), Counts.class),
                            (earlier, later) -> later)))
            .isEqualTo(expected));
  }
}
