package dev.credence.internal.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.client.ClusterProblem;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.metadata.storage.Formatter;

/** One KRaft node on the loopback address, which keeps its data across restarts. */
public final class EmbeddedBroker implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  static final String CONTROLLER = "CONTROLLER";

  private static final Map<String, String> SINGLE_NODE =
      Map.ofEntries(
          Map.entry("process.roles", "broker,controller"),
          Map.entry("node.id", "1"),
          Map.entry("controller.listener.names", CONTROLLER),
          Map.entry("offsets.topic.num.partitions", "1"),
          Map.entry("offsets.topic.replication.factor", "1"),
          Map.entry("transaction.state.log.num.partitions", "1"),
          Map.entry("transaction.state.log.replication.factor", "1"),
          Map.entry("transaction.state.log.min.isr", "1"),
          Map.entry("share.coordinator.state.topic.replication.factor", "1"),
          Map.entry("share.coordinator.state.topic.min.isr", "1"),
          // No replica would save an acknowledged write from a power cut.
          Map.entry("log.flush.interval.messages", "1"),
          // If the offsets expired while the counts stayed, the inputs would count twice.
          Map.entry("offsets.retention.minutes", String.valueOf(Integer.MAX_VALUE)),
          // The partitions must never lose their leader while it runs; see PredecessorFence.
          Map.entry("broker.session.timeout.ms", String.valueOf(Integer.MAX_VALUE)),
          Map.entry("controlled.shutdown.enable", "false"),
          // A new broker leads nothing until a heartbeat has unfenced it.
          Map.entry("broker.heartbeat.interval.ms", "250"),
          // A transaction often starts while the one before it is still being completed.
          Map.entry("add.partitions.to.txn.retry.backoff.ms", "2"),
          Map.entry("group.initial.rebalance.delay.ms", "0"),
          Map.entry("group.coordinator.append.linger.ms", "0"),
          Map.entry("transaction.abort.timed.out.transaction.cleanup.interval.ms", "2000"),
          // A restart reads the last segment of each log, and only full ones are compacted or
          // trimmed.
          Map.entry("log.segment.bytes", String.valueOf(128 << 20)),
          Map.entry("offsets.topic.segment.bytes", String.valueOf(4 << 20)),
          Map.entry("transaction.state.log.segment.bytes", String.valueOf(4 << 20)),
          Map.entry("log.flush.offset.checkpoint.interval.ms", "5000"),
          Map.entry("log.retention.check.interval.ms", "30000"),
          Map.entry("log.segment.delete.delay.ms", "5000"),
          Map.entry("log.cleaner.dedupe.buffer.size", String.valueOf(32 << 20)));

  private final FolderLock lock;
  private final KafkaRaftServer server;
  private final int port;

  private EmbeddedBroker(FolderLock lock, KafkaRaftServer server, int port) {
    this.lock = lock;
    this.server = server;
    this.port = port;
  }

  /** Starts a broker, on any free port if that is 0. Throws {@link ClusterProblem} if it cannot. */
  public static EmbeddedBroker start(Path dataDir, int port) {
    return start(dataDir, port, Map.of());
  }

  /** Starts a broker with some of its properties replaced. */
  public static EmbeddedBroker start(Path dataDir, int port, Map<String, String> overrides) {
    FolderLock lock = FolderLock.acquire(dataDir, "kafka");
    try {
      int clientPort = Ports.orAnyFree(port);
      // Kafka itself would fail slowly, and at length.
      if (!Ports.isFree(clientPort)) {
        throw new ClusterProblem(
            "port %d is in use or not allowed: choose another with --kafka-port, or use a broker that runs there with --bootstrap-servers %s:%d"
                .formatted(port, HOST, port));
      }
      String controller = HOST + ":" + Ports.anyFreeBut(clientPort);
      Path logs = dataDir.resolve("kafka").toAbsolutePath();
      Map<String, String> config = new HashMap<>(SINGLE_NODE);
      config.put("log.dirs", logs.toString());
      config.put(
          "listeners",
          "PLAINTEXT://" + HOST + ":" + clientPort + "," + CONTROLLER + "://" + controller);
      config.putAll(overrides);
      config.putIfAbsent("controller.quorum.voters", nodeId(config) + "@" + controller);
      explainFatalFaults(dataDir);
      if (hasData(dataDir)) {
        PredecessorFence.run(logs, nodeId(config), HOST + ":" + Ports.orAnyFree(0));
      } else {
        format(logs, config);
      }
      KafkaRaftServer server = new KafkaRaftServer(new KafkaConfig(config, false), Time.SYSTEM);
      server.startup();
      return new EmbeddedBroker(lock, server, clientPort);
    } catch (Exception e) {
      lock.close();
      throw e instanceof ClusterProblem problem
          ? problem
          : new ClusterProblem("cannot start the embedded broker in " + dataDir, e);
    }
  }

  /**
   * Returns the properties under which other machines reach the broker at an address, and this one
   * still does at its port.
   */
  public static Map<String, String> sharing(int port, String address) {
    Matcher shared = Pattern.compile("[\\w.-]+:(\\d{1,5})").matcher(address);
    if (!shared.matches() || port == 0 || shared.group(1).equals(String.valueOf(port))) {
      throw new IllegalArgumentException(
          "--share-as takes HOST:PORT, and needs a fixed --kafka-port that is another port");
    }
    String controller = HOST + ":" + Ports.anyFreeBut(port, Integer.parseInt(shared.group(1)));
    return Map.of(
        "controller.quorum.voters",
        nodeId(SINGLE_NODE) + "@" + controller,
        "listeners",
        "PLAINTEXT://:%d,SHARED://:%s,%s://%s"
            .formatted(port, shared.group(1), CONTROLLER, controller),
        "advertised.listeners",
        "PLAINTEXT://%s:%d,SHARED://%s".formatted(HOST, port, address),
        "listener.security.protocol.map",
        "PLAINTEXT:PLAINTEXT,SHARED:PLAINTEXT," + CONTROLLER + ":PLAINTEXT");
  }

  /** Kafka ends the process when it cannot write, and says why only in its log. */
  private static void explainFatalFaults(Path dataDir) {
    Exit.Procedure explainAndHalt =
        (status, message) -> {
          System.err.println(
              "credence: the embedded broker cannot go on: "
                  + Disk.problemOf(dataDir)
                      .orElse(requireNonNullElse(message, "set CREDENCE_LOG=error to see why")));
          Runtime.getRuntime().halt(1);
        };
    Exit.setHaltProcedure(explainAndHalt);
    Exit.setExitProcedure(explainAndHalt);
  }

  /** Returns true if a broker has run in this folder. */
  public static boolean hasData(Path dataDir) {
    return Files.exists(dataDir.resolve("kafka").resolve("meta.properties"));
  }

  private static String nodeId(Map<String, String> config) {
    return requireNonNull(config.get("node.id"));
  }

  private static void format(Path logs, Map<String, String> config) throws Exception {
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
        .setNodeId(Integer.parseInt(nodeId(config)))
        .setClusterId(config.getOrDefault("cluster.id", Uuid.randomUuid().toString()))
        .setDirectories(List.of(logs.toString()))
        .setMetadataLogDirectory(logs.toString())
        .setControllerListenerName(CONTROLLER)
        .run();
  }

  /** Returns the address for clients. */
  public String bootstrapServers() {
    return HOST + ":" + port;
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
    lock.close();
  }
}
