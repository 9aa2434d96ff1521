package dev.credence.internal.group;

import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.client.Offsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Notices when records are waiting for this instance, and the group's offset does not move. */
public final class Stalls {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** A killed instance's transaction stays open for up to 40 s, which is no fault of the others. */
  private static final Duration TRANSACTION_PATIENCE = Duration.ofSeconds(90);

  /** Where a partition has stood since some time, and whether that is at an open transaction. */
  private record Standstill(long offset, boolean atTransaction, long sinceMillis) {}

  private final Offsets offsets;
  private final LiveTopics topics;
  private final Assignments assignments;
  private final BooleanSupplier waitsForRegistry;
  private Map<TopicPartition, Standstill> waiting = Map.of();
  private long failingSince = Long.MAX_VALUE;
  private volatile @Nullable String reason;

  Stalls(
      Offsets offsets,
      LiveTopics topics,
      Assignments assignments,
      BooleanSupplier waitsForRegistry) {
    this.waitsForRegistry = waitsForRegistry;
    this.offsets = offsets;
    this.topics = topics;
    this.assignments = assignments;
  }

  /** Returns what is stuck, as of the last look. */
  public Optional<String> reason() {
    return Optional.ofNullable(reason);
  }

  /**
   * Notes that a look failed. If that lasts, as when a partition has no leader, it is the reason.
   */
  public void cannotLook(ClusterProblem failure, long nowMillis) {
    // The partitions' times start again, because nothing could move while Kafka did not answer.
    waiting = Map.of();
    failingSince = Math.min(failingSince, nowMillis);
    if (nowMillis - failingSince > PATIENCE.toMillis()) {
      reason = "Kafka does not answer for every partition (" + failure.getMessage() + ")";
    }
  }

  /** Looks again. Throws {@link ClusterProblem} if Kafka does not answer. */
  public void look(long nowMillis) {
    Set<TopicPartition> partitions =
        topics.ids().keySet().stream().filter(assignments::answersFor).collect(Collectors.toSet());
    Map<TopicPartition, Long> readable = offsets.ends(partitions, IsolationLevel.READ_COMMITTED);
    Map<TopicPartition, Long> written = offsets.ends(partitions, IsolationLevel.READ_UNCOMMITTED);
    Map<TopicPartition, Long> committed = offsets.committed();
    Map<TopicPartition, Standstill> now = new HashMap<>();
    String found = null;
    for (TopicPartition partition : partitions) {
      long offset = committed.getOrDefault(partition, 0L);
      boolean atTransaction = offset >= readable.getOrDefault(partition, 0L);
      long unread = written.getOrDefault(partition, 0L) - offset;
      // Other producers may keep a transaction open on an input for as long as they like.
      // Nor is it a fault of this instance that the registry is down, and its queries can go on.
      if (unread > 0
          && (assignments.shuffles().contains(partition.topic())
              || (!atTransaction && !waitsForRegistry.getAsBoolean()))) {
        Standstill last = waiting.get(partition);
        Standstill still =
            last != null && last.offset == offset && last.atTransaction == atTransaction
                ? last
                : new Standstill(offset, atTransaction, nowMillis);
        now.put(partition, still);
        Duration waited = Duration.ofMillis(nowMillis - still.sinceMillis);
        if (waited.compareTo(atTransaction ? TRANSACTION_PATIENCE : PATIENCE) > 0) {
          found =
              "up to %d records are waiting in partition %d of %s, and none has been read for %d s%s"
                  .formatted(
                      unread,
                      partition.partition(),
                      partition.topic(),
                      waited.toSeconds(),
                      atTransaction ? ", because a transaction is open at offset " + offset : "");
        }
      }
    }
    waiting = now;
    failingSince = Long.MAX_VALUE;
    reason = found;
  }
}
