package dev.credence.internal.topology;

import java.util.Map;
import org.apache.kafka.streams.StreamsConfig;

/** What Credence must know of the Streams application that it runs in. */
final class Host {
  private Host() {}

  /** Refuses the Streams properties of a user's application under which Credence would go wrong. */
  static void check(Map<String, Object> config) {
    if (!has(config, StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2)) {
      throw new IllegalStateException(
          "Credence needs processing.guarantee=exactly_once_v2, or a crash would count events twice");
    }
    // The service guards against this by watching its own clients, which a library cannot do.
    if (has(config, StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, "true")) {
      throw new IllegalStateException(
          "Credence needs enable.transactional.statestores=false: when a commit fails during a close, Kafka Streams keeps its writes in such a store, and the next start would count those events twice");
    }
    if (has(config, StreamsConfig.GROUP_PROTOCOL_CONFIG, "streams")) {
      throw new IllegalStateException(
          "Credence needs group.protocol=classic: it cannot tell how far a streams group has read its input, so trials would never expire");
    }
  }

  private static boolean has(Map<String, Object> config, String name, String value) {
    return String.valueOf(config.get(name)).strip().equalsIgnoreCase(value);
  }

  /**
   * Returns true if Kafka's test driver is starting the calling processor. It has no cluster to ask
   * for offsets, and no property tells it from a real application.
   */
  static boolean isTestDriver() {
    return StackWalker.getInstance()
        .walk(frames ->
            frames.anyMatch(frame ->
                frame.getClassName().equals("org.apache.kafka.streams.TopologyTestDriver")));
  }
}
