package dev.credence.internal.reading;

import dev.credence.internal.cluster.Gap;
import java.time.Duration;
import java.util.function.IntPredicate;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * What has been read of one partition in a poll. It travels as a header object, so no producer can
 * forge it.
 */
public final class Poll implements Header {
  private static final String HEADER = "credence-poll";

  /** What was deleted just before this, if anything. */
  public final @Nullable Gap gap;

  /** If more of the partition was waiting, how long it is since all of it had been read. */
  public final @Nullable Duration backlog;

  private @Nullable Read read;

  /** Some records of a topic, and which of its inputs have made an event. */
  public record Read(String topic, int records, Digest digest, IntPredicate used) {}

  Poll(@Nullable Read read, @Nullable Duration backlog, @Nullable Gap gap) {
    this.backlog = backlog;
    this.read = read;
    this.gap = gap;
  }

  public static @Nullable Poll of(Record<?, ?> record) {
    return record.headers().lastHeader(HEADER) instanceof Poll poll ? poll : null;
  }

  /**
   * Returns what was read and lets go of it, since Streams keeps each task's last record on the
   * heap.
   */
  public @Nullable Read take() {
    Read taken = read;
    read = null;
    return taken;
  }

  @Override
  public String key() {
    return HEADER;
  }

  @Override
  public byte[] value() {
    return new byte[0];
  }
}
