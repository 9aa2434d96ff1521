package dev.credence.internal.progress;

import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** What a probe asks of the cluster. Any call may throw, and is made again later. */
public interface OffsetSource extends AutoCloseable {
  /** Opens the offsets of the application that has some Streams properties. */
  interface Connector {
    OffsetSource connect(Map<String, Object> streamsConfig);
  }

  void findPartitions();

  /** Returns how many shuffles of its own a user's topology has. */
  int usersShuffles();

  /** Looks up how far the group has read. */
  void refresh();

  /** Moves past offsets that hold nothing to read: deleted or aborted records, and markers. */
  void skipGaps(Set<TopicPartition> partitions);

  /** Returns the offset that the group has committed, or 0. */
  long committed(TopicPartition partition);

  /** Returns how far the group has read, with the gaps that were skipped after that. */
  Map<TopicPartition, Long> read();

  /** Returns the ends of a stage's partitions, as they were no earlier than the last refresh. */
  Map<TopicPartition, Long> ends(Stage stage);

  /** Returns where the inputs end, or where an open transaction begins. */
  Map<TopicPartition, Long> readableInputEnds();

  @Override
  void close();
}
