package dev.credence.internal.group;

import dev.credence.internal.client.Offsets;
import dev.credence.internal.cluster.PositionLog;
import dev.credence.internal.cluster.StateCheck;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.storage.UnusableState;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * The topics that an instance reads and keeps its state in, as they are now. Threads may share it.
 */
public final class LiveTopics {
  /** A broker can be this late in learning of a new topic. */
  private static final Duration SECOND_LOOK = Duration.ofMillis(300);

  final InputDeletions deletions = new InputDeletions();
  private final Offsets offsets;
  private final Map<String, Uuid> stateTopics;
  private final String positions;
  private final Set<String> watched;
  private final Consumer<String> notices;
  private Map<String, TopicDescription> last = Map.of();
  private volatile Map<TopicPartition, Uuid> ids = Map.of();

  LiveTopics(
      Configuration settings,
      Offsets offsets,
      Map<String, Uuid> stateTopics,
      Consumer<String> notices) {
    this.offsets = offsets;
    this.stateTopics = stateTopics;
    this.notices = notices;
    positions = PositionLog.topic(settings);
    watched = new TreeSet<>(settings.mappingsByTopic().keySet());
    watched.addAll(stateTopics.keySet());
    watched.add(positions);
  }

  /**
   * Looks again. Throws {@link UnusableState} if part of the state has been deleted, and {@link
   * ClusterProblem} if Kafka does not answer.
   */
  public synchronized void refresh() {
    Map<String, TopicDescription> found = offsets.existing(watched);
    if (!found.keySet().containsAll(last.isEmpty() ? watched : last.keySet())) {
      LockSupport.parkNanos(SECOND_LOOK.toNanos());
      found = offsets.existing(watched);
    }
    for (String topic : watched) {
      Uuid before = stateTopics.getOrDefault(topic, idOf(last.get(topic)));
      if (before != null && !before.equals(idOf(found.get(topic)))) {
        reportDeletion(topic);
      }
    }
    // A broker that has yet to learn of added partitions must not make them seem deleted.
    found.replaceAll((name, now) -> {
      TopicDescription before = last.getOrDefault(name, now);
      return before.topicId().equals(now.topicId())
              && before.partitions().size() > now.partitions().size()
          ? before
          : now;
    });
    last = found;
    ids = Offsets.idsByPartition(found.values());
  }

  private static @Nullable Uuid idOf(@Nullable TopicDescription topic) {
    return topic == null ? null : topic.topicId();
  }

  private void reportDeletion(String topic) {
    if (stateTopics.containsKey(topic)) {
      throw new UnusableState(StateCheck.deleted(topic));
    }
    if (topic.equals(positions)) {
      throw new UnusableState(
          "the topic "
              + topic
              + " has been deleted. The counts are whole, and the next start writes it again from the group's offsets");
    }
    deletions.add();
    notices.accept(
        "The input "
            + topic
            + " has been deleted, with anything in it that was unread. A new topic of that name is read from its beginning.");
  }

  /** Returns every partition as of the last look, with the id of its topic. */
  Map<TopicPartition, Uuid> ids() {
    return ids;
  }
}
