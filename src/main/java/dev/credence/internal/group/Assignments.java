package dev.credence.internal.group;

import dev.credence.internal.cluster.TopicPlan;
import dev.credence.internal.settings.Configuration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * What the group's members have been given to read, as one instance knows it. Threads may share it.
 */
public final class Assignments {
  private final Set<String> inputs;
  private final List<String> shuffles;
  private final Consumer<String> notices;
  private volatile Set<TopicPartition> ofGroup = Set.of();
  private volatile Set<String> held = Set.of();

  /**
   * For each thread by its name, its partitions with the ids of the topics that its offsets refer
   * to.
   */
  private final Map<String, Map<TopicPartition, Uuid>> byThread = new ConcurrentHashMap<>();

  Assignments(Configuration settings, Consumer<String> notices) {
    inputs = settings.mappingsByTopic().keySet();
    shuffles = TopicPlan.shuffles(settings);
    this.notices = notices;
  }

  Set<String> inputs() {
    return inputs;
  }

  List<String> shuffles() {
    return shuffles;
  }

  /** Returns what a thread reads. Its consumer keeps that current, and its producer looks it up. */
  Map<TopicPartition, Uuid> ofThread(String thread) {
    return byThread.computeIfAbsent(thread, _ -> new ConcurrentHashMap<>());
  }

  synchronized void update(Set<TopicPartition> assigned) {
    Set<String> nowHeld = new TreeSet<>(inputs);
    assigned.forEach(partition -> nowHeld.remove(partition.topic()));
    for (String input : inputs) {
      if (nowHeld.contains(input) && !held.contains(input)) {
        notices.accept("Not reading " + input + " until every instance has it among its inputs.");
      } else if (held.contains(input) && !nowHeld.contains(input)) {
        notices.accept("Reading " + input + ", which every instance now has.");
      }
    }
    ofGroup = assigned;
    held = nowHeld;
  }

  /** Returns the inputs that nobody reads, because some other instance does not have them. */
  public Set<String> held() {
    return held;
  }

  /**
   * Returns true if a partition is this instance's to read, or should be somebody's and is
   * nobody's.
   */
  boolean answersFor(TopicPartition partition) {
    return byThread.values().stream().anyMatch(own -> own.containsKey(partition))
        || (inputs.contains(partition.topic())
            && !held.contains(partition.topic())
            && !ofGroup.contains(partition));
  }
}
