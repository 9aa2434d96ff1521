package dev.credence.internal.broker;

import dev.credence.internal.client.ClusterProblem;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.metadata.BrokerRegistration;
import org.apache.kafka.raft.QuorumConfig;
import org.apache.kafka.server.ServerSocketFactory;
import org.slf4j.LoggerFactory;

/**
 * Runs the controller alone until it has fenced the broker that last ran in a folder.
 *
 * <p>Kafka 4.4's transaction coordinator takes a partition with no leader for a deleted one, and
 * completes a transaction without writing its marker there. Readers of committed records then stop
 * at that transaction for good. A broker that starts before its predecessor is fenced runs into
 * this: it resumes the unfinished commits, and then sees every partition lose its leader. One that
 * starts afterwards sees all of them get their leader at once.
 */
final class PredecessorFence {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private PredecessorFence() {}

  static void run(Path logs, String nodeId, String address) throws InterruptedException {
    KafkaConfig config =
        new KafkaConfig(
            Map.of(
                "process.roles",
                "controller",
                "node.id",
                nodeId,
                "log.dirs",
                logs.toString(),
                "controller.listener.names",
                EmbeddedBroker.CONTROLLER,
                "listeners",
                EmbeddedBroker.CONTROLLER + "://" + address,
                "controller.quorum.voters",
                nodeId + "@" + address,
                "broker.session.timeout.ms",
                "50"),
            false);
    try (Metrics metrics = new Metrics()) {
      ControllerServer controller = controller(config, metrics);
      controller.startup();
      try {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!allFenced(controller.metadataCache().currentImage())) {
          if (System.nanoTime() > deadline) {
            throw new ClusterProblem("the embedded broker's controller did not start in " + logs);
          }
          Thread.sleep(10);
        }
      } finally {
        controller.shutdown();
      }
    }
  }

  /**
   * Makes a controller as {@link KafkaRaftServer} does, since that class hides its controller's
   * metadata.
   */
  private static ControllerServer controller(KafkaConfig config, Metrics metrics) {
    var folder =
        KafkaRaftServer.initializeLogDirs(
            config, LoggerFactory.getLogger(PredecessorFence.class), "");
    SharedServer shared =
        new SharedServer(
            config,
            folder._1(),
            Time.SYSTEM,
            metrics,
            CompletableFuture.completedFuture(
                QuorumConfig.parseVoterConnections(config.quorumConfig().voters())),
            List.of(),
            new StandardFaultHandlerFactory(),
            ServerSocketFactory.INSTANCE);
    return new ControllerServer(shared, KafkaRaftServer.configSchema(), folder._2());
  }

  /** The image is empty until the whole metadata log has been read. */
  private static boolean allFenced(MetadataImage image) {
    return !image.isEmpty()
        && image.cluster().brokers().values().stream().allMatch(BrokerRegistration::fenced);
  }
}
