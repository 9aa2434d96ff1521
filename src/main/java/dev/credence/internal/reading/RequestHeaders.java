package dev.credence.internal.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.credence.message.BadInput;
import dev.credence.message.Limits;
import dev.credence.message.Reason;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** A request's headers as bytes, for their journey to its decision. */
public final class RequestHeaders {
  private RequestHeaders() {}

  /** Throws {@link BadInput} for headers that could make the decision too large for the broker. */
  static byte[] pack(Headers headers) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    for (Header header : headers) {
      write(header.key().getBytes(UTF_8), packed);
      write(header.value(), packed);
      if (packed.size() > Limits.ATTACHED_BYTES) {
        throw new BadInput(
            Reason.TOO_LARGE, "the headers pass the limit of " + Limits.ATTACHED_BYTES + " bytes");
      }
    }
    return packed.toByteArray();
  }

  public static Headers unpack(byte[] bytes) {
    Headers headers = new RecordHeaders();
    ByteBuffer packed = ByteBuffer.wrap(bytes);
    while (packed.hasRemaining()) {
      headers.add(new String(requireNonNull(read(packed)), UTF_8), read(packed));
    }
    return headers;
  }

  private static void write(byte @Nullable [] part, ByteArrayOutputStream packed) {
    packed.writeBytes(
        ByteBuffer.allocate(Integer.BYTES).putInt(part == null ? -1 : part.length).array());
    packed.writeBytes(part == null ? new byte[0] : part);
  }

  private static byte @Nullable [] read(ByteBuffer packed) {
    int length = packed.getInt();
    if (length < 0) {
      return null;
    }
    byte[] part = new byte[length];
    packed.get(part);
    return part;
  }
}
