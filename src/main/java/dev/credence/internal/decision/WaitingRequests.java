package dev.credence.internal.decision;

import dev.credence.internal.ingest.PendingRequest;
import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.progress.Progress;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.StoredQueue;
import dev.credence.internal.storage.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.ObjLongConsumer;

/** Holds requests, in order, until the observations sent before them have arrived. */
public final class WaitingRequests {
  private final StoredQueue batches;
  private final ObjLongConsumer<PendingRequest> answerer;

  /** The requests of the first stored batch that are still unanswered, once it has been read. */
  private List<PendingRequest> first = List.of();

  /** For each batch that was stored since the start, a time by which it had been sent. */
  private final Map<Long, Long> sentBy = new HashMap<>();

  private long earlierSentBy;

  public WaitingRequests(Table queues, ObjLongConsumer<PendingRequest> answerer) {
    this.batches = new StoredQueue(queues, Section.WAITING);
    this.answerer = answerer;
  }

  public boolean isEmpty() {
    return batches.isEmpty();
  }

  /** Says by when the batches that were stored before the start had been sent. */
  public void storedWereSentBy(long time) {
    earlierSentBy = time;
  }

  /** Stores only the requests that cannot be answered at once. */
  public void add(byte[] batch, long now, long time, Progress progress, BooleanSupplier budget) {
    if (batches.isEmpty() && progress.reached(time)) {
      List<PendingRequest> rest = unanswered(ShuffleBatch.REQUESTS.unpack(batch), now, budget);
      if (!rest.isEmpty()) {
        store(ShuffleBatch.REQUESTS.pack(rest), time);
      }
    } else {
      store(batch, time);
    }
  }

  private void store(byte[] batch, long time) {
    sentBy.put(batches.next(), time);
    batches.add(batch);
  }

  public void answer(long now, Progress progress, BooleanSupplier budget) {
    while (!batches.isEmpty()
        && progress.reached(sentBy.getOrDefault(batches.first(), earlierSentBy))) {
      List<PendingRequest> requests =
          first.isEmpty() ? ShuffleBatch.REQUESTS.unpack(batches.get(batches.first())) : first;
      first = unanswered(requests, now, budget);
      if (!first.isEmpty()) {
        if (first.size() < requests.size()) {
          batches.replaceFirst(ShuffleBatch.REQUESTS.pack(first));
        }
        return;
      }
      sentBy.remove(batches.first());
      batches.removeBefore(batches.first() + 1);
    }
  }

  /** Answers what it can, and returns the rest. */
  private List<PendingRequest> unanswered(
      List<PendingRequest> requests, long now, BooleanSupplier budget) {
    int answered = 0;
    while (answered < requests.size() && budget.getAsBoolean()) {
      answerer.accept(requests.get(answered++), now);
    }
    return requests.subList(answered, requests.size());
  }
}
