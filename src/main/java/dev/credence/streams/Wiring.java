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
record Wiring(Settings settings, String prefix, InputWatch watch, Activity activity) {
  static Wiring service(Settings settings) {
    return new Wiring(settings, "", new InputWatch("", settings.countedTopics()), new Activity());
  }

  /** In a user's topology the sources are unknown, so all of the application's are watched. */
  static Wiring embedded(Settings settings) {
    String prefix = settings.name() + "-";
    return new Wiring(settings, prefix, new InputWatch(prefix, Set.of()), new Activity());
  }

  @SuppressWarnings("removal") // The deprecated method is still the interface's abstract one.
  static <V> StreamPartitioner<Integer, V> toPartitionInKey() {
    return (topic, partition, parcel, partitions) -> Optional.of(Set.of(partition));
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
