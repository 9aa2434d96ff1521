package dev.credence.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * A place in a partition.
 *
 * @param topicId tells the topic from an earlier or a later one of the same name
 */
public record Position(Uuid topicId, long offset) {
  /** What a position means. Its name is stored. */
  public enum Kind {
    /** All before it has been counted. It is written in the same transaction as those counts. */
    COMMITTED,
    /** The group's offset, as a start found it. This covers what the first release counted. */
    FOUND,
    /** Where an input with {@code from: latest} was first read. */
    ORIGIN,
    /** The requests before it were answered before a reset. */
    ANSWERED,
    /** It names one of the topics that hold the state, and its offset means nothing. */
    STATE
  }

  /** Which position a record holds. */
  public record Key(Kind kind, TopicPartition partition) {
    /** The key is text, so that an operator can read it. */
    byte[] toBytes() {
      return (kind + " " + partition.topic() + " " + partition.partition()).getBytes(UTF_8);
    }

    static Key read(byte[] bytes) {
      String[] words = new String(bytes, UTF_8).split(" ", -1);
      return new Key(
          Kind.valueOf(words[0]), new TopicPartition(words[1], Integer.parseInt(words[2])));
    }
  }

  byte[] toBytes() {
    return Packer.of(Format.POSITION).text(topicId.toString()).number(offset).toBytes();
  }

  static Position read(byte[] bytes) {
    Unpacker in = new Unpacker(Format.POSITION, bytes);
    return new Position(Uuid.fromString(in.text()), in.number());
  }
}
