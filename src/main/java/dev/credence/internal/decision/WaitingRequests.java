package dev.credence.internal.decision;

import dev.credence.internal.ingest.PendingRequest;
import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.progress.Progress;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.StoredQueue;
import dev.credence.internal.storage.Table;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.ObjLongConsumer;

/** Holds requests, in order, until the observations sent before them have arrived. */
public final class WaitingRequests {
  private final StoredQueue batches;
  private final ObjLongConsumer<PendingRequest> answerer;

  /** The requests of the first stored batch that are still unanswered, once it has been read. */
  private List<PendingRequest> first = List.of();

  public WaitingRequests(Table queues, ObjLongConsumer<PendingRequest> answerer) {
    this.batches = new StoredQueue(queues, Section.WAITING);
    this.answerer = answerer;
  }

  public boolean isEmpty() {
    return batches.isEmpty();
  }

  /** Stores only the requests that cannot be answered at once. */
  public void add(byte[] batch, long now, Progress progress, BooleanSupplier budget) {
    if (batches.isEmpty()) {
      List<PendingRequest> rest =
          unanswered(ShuffleBatch.REQUESTS.unpack(batch), now, progress, budget);
      if (!rest.isEmpty()) {
        batches.add(ShuffleBatch.REQUESTS.pack(rest));
      }
    } else {
      batches.add(batch);
    }
  }

  public void answer(long now, Progress progress, BooleanSupplier budget) {
    while (!batches.isEmpty()) {
      List<PendingRequest> requests =
          first.isEmpty() ? ShuffleBatch.REQUESTS.unpack(batches.get(batches.first())) : first;
      first = unanswered(requests, now, progress, budget);
      if (!first.isEmpty()) {
        if (first.size() < requests.size()) {
          batches.replaceFirst(ShuffleBatch.REQUESTS.pack(first));
        }
        return;
      }
      batches.removeBefore(batches.first() + 1);
    }
  }

  /** Answers what it can, and returns the rest. */
  private List<PendingRequest> unanswered(
      List<PendingRequest> requests, long now, Progress progress, BooleanSupplier budget) {
    int answered = 0;
    if (isReady(requests, now, progress)) {
      while (answered < requests.size() && budget.getAsBoolean()) {
        answerer.accept(requests.get(answered++), now);
      }
    }
    return requests.subList(answered, requests.size());
  }

  private static boolean isReady(List<PendingRequest> requests, long now, Progress progress) {
    long readAt = requests.get(requests.size() - 1).readAt();
    // Another instance may have read these requests. If its clock is far ahead of this one's,
    // waiting for its time would hold them up for that long.
    return progress.reached(readAt > now + 1000 ? 0 : readAt);
  }
}
