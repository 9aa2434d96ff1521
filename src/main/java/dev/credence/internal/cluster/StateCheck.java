package dev.credence.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.client.Offsets;
import dev.credence.internal.settings.Configuration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** Finds what Kafka has lost of the state, and of the input that was still to be read. */
public record StateCheck(
    Configuration settings, Offsets offsets, Map<String, TopicDescription> existing) {
  private static final String CURE =
      ", so the counts would be wrong. Count again what the inputs still hold with `credence reset`";

  /** Returns the message for a topic of the state that is gone, or has been replaced by another. */
  public static String deleted(String topic) {
    return "the topic " + topic + " held part of the state, and has been deleted" + CURE;
  }

  /** Returns the message for a shuffle that has lost records. */
  public static String truncated(Gap gap) {
    return gap.describe() + CURE;
  }

  /** Returns the losses that rule out going on. */
  List<String> problems() {
    Map<String, Uuid> known = read(PositionLog::readQuickly).stateTopics();
    List<String> problems =
        new ArrayList<>(known.isEmpty() ? problemsOfUnrecordedState() : List.of());
    new TreeMap<>(known)
        .forEach((topic, id) -> {
          TopicDescription found = existing.get(topic);
          if (found == null || !found.topicId().equals(id)) {
            problems.add(deleted(topic));
          }
        });
    gaps(TopicPlan.shuffles(settings)).forEach(gap -> problems.add(truncated(gap)));
    return problems;
  }

  /** State has no positions if the first release left it, or if their topic was deleted. */
  private List<String> problemsOfUnrecordedState() {
    Map<TopicPartition, Long> ends =
        offsets.ends(
            partitionsOf(TopicPlan.shuffles(settings)).keySet(), IsolationLevel.READ_UNCOMMITTED);
    List<String> problems = new ArrayList<>();
    if (ends.values().stream().allMatch(end -> end == 0)) {
      return problems;
    }
    TopicPlan.stateTopics(settings).stream()
        .filter(topic -> !existing.containsKey(topic))
        .forEach(topic -> problems.add(deleted(topic)));
    if (offsets.committed().isEmpty()) {
      problems.add(
          "the group "
              + settings.name()
              + " has counts, but its offsets have expired and "
              + PositionLog.topic(settings)
              + " has no record of them"
              + CURE);
    }
    return problems;
  }

  /** Returns what has been deleted from some topics before it was read. */
  List<Gap> gaps(Collection<String> topics) {
    Map<TopicPartition, Uuid> ids = partitionsOf(topics);
    // The starts come first, because a running instance trims a shuffle after it has committed.
    Map<TopicPartition, Long> starts = new HashMap<>(offsets.starts(ids.keySet()));
    starts.values().removeIf(start -> start == 0);
    Map<TopicPartition, Long> committed = offsets.committed();
    Positions stored =
        committed.keySet().containsAll(starts.keySet())
            ? Positions.NONE
            : read(PositionLog::readAll);
    List<Gap> gaps = new ArrayList<>();
    starts.forEach((partition, start) -> {
      long position =
          committed.getOrDefault(
              partition,
              stored.counted(partition, requireNonNull(ids.get(partition))).orElse(start));
      if (position < start) {
        gaps.add(new Gap(partition, position, start));
      }
    });
    return gaps;
  }

  private Map<TopicPartition, Uuid> partitionsOf(Collection<String> topics) {
    return Offsets.idsByPartition(
        topics.stream().map(existing::get).filter(Objects::nonNull).toList());
  }

  private Positions read(Function<PositionLog, Positions> part) {
    TopicDescription topic = existing.get(PositionLog.topic(settings));
    return topic == null || topic.partitions().size() < PositionLog.PARTITIONS
        ? Positions.NONE
        : part.apply(new PositionLog(settings, offsets));
  }
}
