package dev.credence.internal.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.output.Origin;
import dev.credence.internal.output.Rejects;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.BadInput;
import dev.credence.message.Reject;
import dev.credence.message.Request;
import java.util.List;

/** A request on its way to the shard of its key. Only the first release goes by {@code readAt}. */
@SuppressWarnings("ArrayRecordComponent")
public record PendingRequest(Request request, long readAt, Origin origin, byte[] headers) {
  // These are the bits of one byte. A request without the second is written as the first release
  // wrote it.
  private static final int EXPLAIN = 1;
  private static final int SLOTS = 2;

  public Reject rejectedFor(BadInput bad) {
    return Rejects.of(bad.reason(), requireNonNull(bad.getMessage()), origin, request);
  }

  void write(Packer out) {
    out.text(request.key()).text(request.id()).texts(requireNonNullElse(request.arms(), List.of()));
    boolean hasSlots = request.count() != null || request.exclude() != null;
    out.text(request.stickyKey())
        .oneByte((request.explain() ? EXPLAIN : 0) | (hasSlots ? SLOTS : 0));
    if (hasSlots) {
      out.number(requireNonNullElse(request.count(), 0))
          .texts(requireNonNullElse(request.exclude(), List.of()));
    }
    origin.write(out.number(readAt));
    out.block(headers);
  }

  static PendingRequest read(Unpacker in) {
    String key = in.text();
    String id = in.optionalText();
    List<String> arms = in.texts();
    String stickyKey = in.optionalText();
    int flags = in.oneByte();
    int count = (flags & SLOTS) == 0 ? 0 : in.count();
    Request request =
        new Request(
            key,
            id,
            arms.isEmpty() ? null : arms,
            stickyKey,
            (flags & EXPLAIN) != 0,
            count == 0 ? null : count,
            (flags & SLOTS) == 0 ? null : in.texts());
    return new PendingRequest(request, in.number(), Origin.read(in), in.block());
  }
}
