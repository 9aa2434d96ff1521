package dev.credence.bench;

import dev.credence.internal.client.Clients;
import dev.credence.internal.client.Futures;
import dev.credence.internal.client.Offsets;
import dev.credence.internal.settings.Configuration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/** A broker with the embedded one's defaults, fsync included, in a scratch folder. */
final class Stage implements AutoCloseable {
  static final int PARTITIONS = 6;

  final Path folder = Files.createTempDirectory(Path.of("bench/target").toAbsolutePath(), "stage");
  final Jvm broker = Jvm.credence(folder, "1g", "broker", "--kafka-port=0");
  final String servers = broker.awaitPrinted("running at (\\S+),").group(1);
  final Clients clients = new Clients(Configuration.defaults().withBootstrapServers(servers));
  final Admin admin = clients.connect();

  Stage() throws IOException, InterruptedException {}

  void createTopic(String name, Map<String, String> config) {
    Futures.await(
        admin
            .createTopics(List.of(new NewTopic(name, PARTITIONS, (short) 1).configs(config)))
            .all(),
        "create " + name);
    new Offsets(admin, name).awaitLeaders(List.of(name));
  }

  /** Starts the real application, with defaults for all that the YAML leaves out. */
  Jvm credence(String name, String heap, String yaml) throws IOException {
    Path settings =
        Files.writeString(folder.resolve(name + ".yaml"), "name: " + name + "\n" + yaml);
    return Jvm.credence(
        folder,
        heap,
        "run",
        "--config=" + settings,
        "--bootstrap-servers=" + servers,
        "--http-port=0",
        "--data-dir=" + name);
  }

  /** Deletes a finished run's topics, so that the broker does not clean them during the next. */
  void deleteTopics(String prefix) {
    List<String> topics =
        Futures.await(admin.listTopics().names(), "list").stream()
            .filter(topic -> topic.startsWith(prefix))
            .toList();
    Futures.await(admin.deleteTopics(topics).all(), "delete");
  }

  @Override
  public void close() throws IOException {
    admin.close();
    broker.close();
    FileUtils.deleteDirectory(folder.toFile());
  }
}
