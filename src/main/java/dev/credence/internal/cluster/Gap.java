package dev.credence.internal.cluster;

import org.apache.kafka.common.TopicPartition;

/**
 * The offsets of a partition that were deleted before they were read, from the first up to but not
 * including the last.
 */
public record Gap(TopicPartition partition, long from, long to) {
  /**
   * Returns how many records were lost. Transactions' markers take up offsets too, so it can be
   * fewer.
   */
  public long size() {
    return to - from;
  }

  /** Returns the loss in words. */
  public String describe() {
    return "up to %d records of %s (partition %d, offsets %d to %d) were deleted before they were read"
        .formatted(size(), partition.topic(), partition.partition(), from, to - 1);
  }
}
