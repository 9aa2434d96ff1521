package dev.credence.internal.topology;

import dev.credence.internal.ingest.EventBatch;
import dev.credence.internal.ingest.EventSource;
import dev.credence.internal.model.Rules;
import dev.credence.internal.output.Rejects;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Reject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the {@code read} stage has made of some records, until it is sent to the shuffles. */
final class Digest {
  final EventBatch batch;
  final List<Reject> rejects = new ArrayList<>();
  long events;
  long skipped;

  Digest(Rules rules) {
    batch = new EventBatch(rules);
  }

  /** Throws {@link BadInput} for a request whose headers are too large. */
  void add(Event event, EventSource source, long now) {
    batch.add(event, source, now);
    events++;
  }

  void reject(BadInput bad, EventSource source, byte @Nullable [] value) {
    rejects.add(Rejects.of(bad, source.origin(), value));
  }
}
