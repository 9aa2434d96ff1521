package dev.credence.internal.cluster;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.streams.processor.StreamPartitioner;

/** The topics behind the topology's shuffles and stores. */
public enum InternalTopic {
  /** From {@code read} and {@code attribute} to {@code update}. */
  DELTAS("deltas", false),
  /** From {@code read} to {@code attribute}. */
  TRIAL_EVENTS("sightings", false),
  /** The counts. */
  POSTERIORS("posteriors", true),
  /** Deltas that are not yet among the counts, and requests that are waiting. */
  QUEUES("queues", true),
  /** Trials and rewards within their window. */
  TRIALS("trials", true);

  private final String label;
  private final boolean changelog;

  InternalTopic(String label, boolean changelog) {
    this.label = label;
    this.changelog = changelog;
  }

  /** Returns the name of the shuffle or the store in the topology. */
  public String label() {
    return label;
  }

  /** Returns the name that Kafka Streams gives the topic; {@code prefix} ends in a hyphen. */
  public String topic(String prefix) {
    return prefix + label + (changelog ? "-changelog" : "-repartition");
  }

  /** Returns the topic's settings. */
  public Map<String, String> config() {
    return changelog
        ? TopicPlan.COMPACTED
        : Map.of(
            TopicConfig.CLEANUP_POLICY_CONFIG,
            "delete",
            TopicConfig.RETENTION_MS_CONFIG,
            "-1",
            TopicConfig.RETENTION_BYTES_CONFIG,
            "-1",
            TopicConfig.SEGMENT_BYTES_CONFIG,
            TopicPlan.SEGMENT_BYTES,
            TopicConfig.SEGMENT_MS_CONFIG,
            TopicPlan.SEGMENT_MILLIS);
  }

  boolean isChangelog() {
    return changelog;
  }

  /** Returns the shuffles' partitioner. A shuffle record's key is the number of its partition. */
  @SuppressWarnings("removal") // The deprecated method is still the interface's abstract one.
  public static <V> StreamPartitioner<Integer, V> toPartitionInKey() {
    return (topic, partition, batch, partitions) -> Optional.of(Set.of(partition));
  }
}
