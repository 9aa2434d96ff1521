package dev.credence.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.credence.engine.Origin;
import dev.credence.engine.Refusal;
import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import dev.credence.message.Reject;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import org.jspecify.annotations.Nullable;

/** Makes reject records, which stay small whatever the input was. */
public final class Rejects {
  private static final int VALUE_BYTES = 4096;
  private static final int MESSAGE_BYTES = 1024;

  private Rejects() {}

  /** For a record that could not be read. */
  public static Reject of(BadInput bad, Origin origin, byte @Nullable [] value) {
    return of(bad.reason(), requireNonNull(bad.getMessage()), origin, value);
  }

  /** For an event that the engine could not use. */
  public static Reject of(Refusal refusal) {
    return of(
        refusal.reason(), refusal.message(), refusal.origin(), JsonOutput.encode(refusal.event()));
  }

  private static Reject of(
      Reason reason, String message, @Nullable Origin origin, byte @Nullable [] value) {
    return new Reject(
        reason.code(),
        cut(message, MESSAGE_BYTES),
        origin == null ? null : origin.topic(),
        origin == null ? null : origin.partition(),
        origin == null ? null : origin.offset(),
        value == null
            ? null
            : cut(new String(value, 0, Math.min(value.length, VALUE_BYTES), UTF_8), VALUE_BYTES));
  }

  /** Cuts between characters, and leaves no half of a surrogate pair. */
  private static String cut(String text, int bytes) {
    ByteBuffer kept = ByteBuffer.allocate(Math.min(bytes, 3 * text.length()));
    UTF_8
        .newEncoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .encode(CharBuffer.wrap(text), kept, true);
    return new String(kept.array(), 0, kept.position(), UTF_8);
  }
}
