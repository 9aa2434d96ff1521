package dev.credence.internal.ingest;

import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.output.Origin;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.Request;
import java.util.List;

/** A request on its way to the shard of its key. Only the first release goes by {@code readAt}. */
@SuppressWarnings("ArrayRecordComponent")
public record PendingRequest(Request request, long readAt, Origin origin, byte[] headers) {
  void write(Packer out) {
    out.text(request.key()).text(request.id()).texts(requireNonNullElse(request.arms(), List.of()));
    origin.write(out.text(request.stickyKey()).flag(request.explain()).number(readAt));
    out.block(headers);
  }

  static PendingRequest read(Unpacker in) {
    String key = in.text();
    String id = in.optionalText();
    List<String> arms = in.texts();
    Request request =
        new Request(key, id, arms.isEmpty() ? null : arms, in.optionalText(), in.flag());
    return new PendingRequest(request, in.number(), Origin.read(in), in.block());
  }
}
