package dev.credence.internal.schema;

import org.jspecify.annotations.Nullable;

/**
 * How the values of one topic are written.
 *
 * @param schema of every value, which is then unframed
 * @param skipsTombstones true on a user's topic, where a record with no value is no mistake
 */
public record TopicFormat(
    @Nullable Registry registry, @Nullable BinarySchema schema, boolean skipsTombstones) {
  /** The format of Credence's own topics, with no registry. */
  public static final TopicFormat STANDARD = new TopicFormat(null, null, false);

  /** Returns true if a value starts with the id of its schema. */
  public boolean isFramed(byte @Nullable [] value) {
    return value != null && isFramed(value, 0, value.length);
  }

  /** Returns the same of a value that is a part of an array. */
  public boolean isFramed(byte[] bytes, int from, int to) {
    return Registered.isFramed(bytes, from, to) && schema == null;
  }

  /** Returns true if a value has no schema, either in the settings or in its first bytes. */
  boolean isPlainJson(byte[] bytes, int from, int to) {
    return schema == null && !Registered.isFramed(bytes, from, to);
  }
}
