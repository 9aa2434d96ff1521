package dev.credence.streams;

import dev.credence.config.Settings;
import dev.credence.config.Topic;
import dev.credence.kafka.InternalTopic;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.processor.StreamPartitioner;

/**
 * What the processors of one topology share.
 *
 * @param prefix of every node's and store's name
 */
record Wiring(
    Settings settings,
    String prefix,
    InputWatch requestWatch,
    InputWatch expiryWatch,
    Activity activity,
    Pressure pressure) {
  private static final long REQUESTS_PATIENCE_MILLIS = 250;

  static Wiring service(Settings settings) {
    return of(settings, "", settings.countedTopics());
  }

  /** In a user's topology the sources are unknown, so all of the application's are watched. */
  static Wiring embedded(Settings settings) {
    return of(settings, settings.name() + "-", Set.of());
  }

  /**
   * Some producer's open transaction must not hold a decision up for long, but it may hide a
   * reward.
   */
  private static Wiring of(Settings settings, String prefix, Set<String> inputs) {
    return new Wiring(
        settings,
        prefix,
        new InputWatch(new StageOffsets.Scope(prefix, inputs, REQUESTS_PATIENCE_MILLIS)),
        new InputWatch(new StageOffsets.Scope(prefix, inputs, Long.MAX_VALUE)),
        new Activity(),
        new Pressure());
  }

  @SuppressWarnings("removal") // The deprecated method is still the interface's abstract one.
  static <V> StreamPartitioner<Integer, V> toPartitionInKey() {
    return (topic, partition, parcel, partitions) -> Optional.of(Set.of(partition));
  }

  /** Returns one partition's part of a share of the heap, in bytes. */
  long heapBudget(double share) {
    return (long) (share * Runtime.getRuntime().maxMemory() / settings.partitions());
  }

  String name(String node) {
    return prefix + node;
  }

  String name(InternalTopic topic) {
    return name(topic.label());
  }

  Named named(String node) {
    return Named.as(name(node));
  }

  String exit(InternalTopic topic) {
    return name("to-" + topic.label());
  }

  String exit(Topic topic) {
    return name("to-" + topic.label());
  }
}
