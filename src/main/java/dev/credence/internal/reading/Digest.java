package dev.credence.internal.reading;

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
public final class Digest {
  public final EventBatch batch;
  public final List<Reject> rejects = new ArrayList<>();
  private long events;
  private long skipped;

  public Digest(Rules rules) {
    batch = new EventBatch(rules);
  }

  /** Throws {@link BadInput} for a request whose headers are too large. */
  public void add(Event event, EventSource source, long now) {
    batch.add(event, source, now);
    events++;
  }

  public void reject(BadInput bad, EventSource source, byte @Nullable [] value) {
    rejects.add(Rejects.of(bad, source.origin(), value));
  }

  void skip() {
    skipped++;
  }

  /** Returns about how many things it holds. */
  int size() {
    return batch.size() + rejects.size();
  }

  public long events() {
    return events;
  }

  /** Returns how many records no input selected. */
  public long skipped() {
    return skipped;
  }
}
