package dev.credence.engine;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.ObjLongConsumer;

/** Holds requests, in order, until the observations sent before them have arrived. */
final class WaitingRequests {
  private final StoredQueue parcels;
  private final ObjLongConsumer<Ask> answerer;

  /** What is left of the first parcel, once it has been read. */
  private List<Ask> first = List.of();

  WaitingRequests(Table queues, ObjLongConsumer<Ask> answerer) {
    this.parcels = new StoredQueue(queues, Section.WAITING);
    this.answerer = answerer;
  }

  boolean isEmpty() {
    return parcels.isEmpty();
  }

  /** Stores only the requests that cannot be answered at once. */
  void add(byte[] parcel, long now, Progress progress, BooleanSupplier budget) {
    if (parcels.isEmpty()) {
      Parcel.ofAsks(
          unanswered(Parcel.asks(parcel), now, progress, budget),
          1,
          (partition, rest) -> parcels.add(rest));
    } else {
      parcels.add(parcel);
    }
  }

  void answer(long now, Progress progress, BooleanSupplier budget) {
    while (!parcels.isEmpty()) {
      List<Ask> asks = first.isEmpty() ? Parcel.asks(parcels.get(parcels.first())) : first;
      first = unanswered(asks, now, progress, budget);
      if (!first.isEmpty()) {
        if (first.size() < asks.size()) {
          Parcel.ofAsks(first, 1, (partition, rest) -> parcels.replaceFirst(rest));
        }
        return;
      }
      parcels.removeBefore(parcels.first() + 1);
    }
  }

  /** Answers what it can, and returns the rest. */
  private List<Ask> unanswered(
      List<Ask> asks, long now, Progress progress, BooleanSupplier budget) {
    int answered = 0;
    if (isReady(asks, now, progress)) {
      while (answered < asks.size() && budget.getAsBoolean()) {
        answerer.accept(asks.get(answered++), now);
      }
    }
    return asks.subList(answered, asks.size());
  }

  private static boolean isReady(List<Ask> asks, long now, Progress progress) {
    long readAt = asks.get(asks.size() - 1).readAt();
    // A reader whose clock is far ahead must not hold its requests up until ours gets there.
    return progress.reached(readAt > now + 1000 ? 0 : readAt);
  }
}
