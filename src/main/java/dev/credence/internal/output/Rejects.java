package dev.credence.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Reason;
import dev.credence.message.Reject;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import org.jspecify.annotations.Nullable;

/** Makes reject records, which stay small whatever the input was. */
public final class Rejects {
  /** A reject keeps this much of a value. */
  public static final int VALUE_BYTES = 4096;

  private static final int MESSAGE_BYTES = 1024;

  private Rejects() {}

  /** Returns the reject of a record that could not be read. */
  public static Reject of(BadInput bad, Origin origin, byte @Nullable [] value) {
    return withValue(bad.reason(), requireNonNull(bad.getMessage()), origin, value);
  }

  /** Returns the reject of an event that could not be used. Summed counts have no one origin. */
  public static Reject of(Reason reason, String message, @Nullable Origin origin, Event event) {
    return withValue(reason, message, origin, JsonOutput.encode(event));
  }

  private static Reject withValue(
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

  /** Writes a reject for its way through the shuffle. */
  public static void write(Reject reject, Packer out) {
    out.text(reject.reason()).text(reject.message()).text(reject.value()).text(reject.topic());
    out.number(requireNonNullElse(reject.partition(), 0))
        .number(requireNonNullElse(reject.offset(), 0L));
  }

  public static Reject read(Unpacker in) {
    String reason = in.text();
    String message = in.text();
    String value = in.optionalText();
    Origin origin = Origin.read(in);
    return origin.topic().isEmpty()
        ? new Reject(reason, message, null, null, null, value)
        : new Reject(reason, message, origin.topic(), origin.partition(), origin.offset(), value);
  }
}
