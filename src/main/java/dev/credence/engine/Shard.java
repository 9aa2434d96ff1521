package dev.credence.engine;

import static java.util.Objects.requireNonNull;

import dev.credence.message.BadInput;
import dev.credence.message.Request;
import dev.credence.model.Rules;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/**
 * One partition of the keys: it takes deltas, publishes and decides.
 *
 * <p>A parcel of deltas is written to a journal as one row and applied on the heap. A key's own
 * rows are written only when it is published, at most once in an interval. So the store does work
 * for each snapshot and not for each delta, and the journal is also the durable record of what is
 * still to be published: after a crash, replaying it brings back both the counts and the debt.
 */
public final class Shard {
  private static final int ROUND_KEYS = 8192;

  private final long interval;
  private final long heapBudget;
  private final Outputs outputs;
  private final StoredQueue journal;
  private final WaitingRequests waiting;
  private final Ledger ledger;
  private final Publisher publisher;
  private final Sweeper sweeper;

  /**
   * The oldest of the keys that are due, sorted by their counts. Equal counts give nearly equal
   * snapshots, which side by side compress to almost nothing.
   */
  private final Queue<KeyState> round = new ArrayDeque<>();

  /**
   * Resumes from what the tables hold.
   *
   * @param keys holds the counts
   * @param queues holds short-lived rows, which would only make work for compaction among the keys
   * @param heapBudget in bytes; past it, changed keys are published before they are due
   */
  public Shard(Rules rules, Table keys, Table queues, long heapBudget, Outputs outputs, long now) {
    this.interval = rules.snapshotInterval().toMillis();
    this.heapBudget = heapBudget;
    this.outputs = outputs;
    journal = new StoredQueue(queues, Section.JOURNAL);
    waiting = new WaitingRequests(queues, this::answer);
    Forgotten forgotten = new Forgotten(rules, keys, now);
    ledger = new Ledger(new KeyStore(rules, keys), forgotten);
    publisher = new Publisher(rules, keys, outputs);
    sweeper = new Sweeper(rules, keys, ledger, forgotten, now);
    for (long entry = journal.first(); entry < journal.next(); entry++) {
      ledger.apply(
          Parcel.changes(journal.get(entry)), entry, now, Long.MAX_VALUE, reportedBefore -> {});
    }
  }

  /**
   * Takes a parcel from an {@link Intake} or an {@link Attributor}. Requests wait until {@code
   * progress} shows that the observations sent before them, on any partition, are here too.
   */
  public void accept(byte[] parcel, long now, Progress progress, BooleanSupplier budget) {
    if (Parcel.holdsAsks(parcel)) {
      waiting.add(parcel, now, progress, budget);
    } else {
      change(parcel, now);
    }
  }

  /** A parcel can touch more keys than the heap holds, and is then journalled in parts. */
  private void change(byte[] parcel, long now) {
    List<Change> changes = Parcel.changes(parcel);
    for (int done = 0; done < changes.size(); ) {
      List<Change> rest = changes.subList(done, changes.size());
      int applied = ledger.apply(rest, journal.next(), now, heapBudget, outputs::refusal);
      journal.add(applied == changes.size() ? parcel : Parcel.whole(rest.subList(0, applied)));
      done += applied;
      if (ledger.heapBytes() > heapBudget) {
        makeRoom(now);
      }
    }
  }

  /** Returns true if requests are waiting for {@link #answerWaiting}. */
  public boolean hasWaiting() {
    return !waiting.isEmpty();
  }

  /** Answers the requests that need wait no longer, for as long as the budget allows. */
  public void answerWaiting(long now, Progress progress, BooleanSupplier budget) {
    waiting.answer(now, progress, budget);
  }

  private void answer(Ask ask, long now) {
    Request request = ask.request();
    try {
      outputs.decision(
          publisher.decider().decide(request, ledger.version(request.key()), ledger::current, now),
          ask.baggage());
    } catch (BadInput bad) {
      outputs.refusal(
          new Refusal(bad.reason(), requireNonNull(bad.getMessage()), ask.origin(), request));
    }
  }

  /** Returns the earliest time at which {@link #publishDue} has work. */
  public long nextDue() {
    KeyState oldest = ledger.oldest();
    return Math.min(sweeper.nextDue(), oldest == null ? Long.MAX_VALUE : dueAt(oldest));
  }

  /**
   * A key that has been quiet is due once a burst has had time to gather, though it keeps its place
   * behind the keys that changed before it. A time of publishing that lies ahead is another
   * clock's.
   */
  private long dueAt(KeyState state) {
    long earliest = Math.min(state.publishedAt, state.changedAt) + interval;
    return Math.max(earliest, state.changedAt + interval / 10);
  }

  /** Returns the time of the oldest change that is not yet published, or the end of time. */
  public long oldestChange() {
    KeyState oldest = ledger.oldest();
    return oldest == null ? Long.MAX_VALUE : oldest.changedAt;
  }

  /** Publishes the keys that are due, for as long as the budget allows. */
  public void publishDue(long now, Progress progress, BooleanSupplier budget) {
    Sweeper.Findings findings =
        new Sweeper.Findings() {
          @Override
          public void outdated(KeyState state, long time) {
            publish(state, time);
          }

          @Override
          public void expired(List<Change> erasures, long time) {
            change(Parcel.whole(erasures), time);
          }
        };
    while (hasDue(now) && budget.getAsBoolean()) {
      publish(round.remove(), now);
    }
    trimJournal();
    // At least one step, so that busy keys cannot starve the quiet ones.
    boolean more;
    do {
      more = sweeper.step(now, progress, findings);
    } while (more && budget.getAsBoolean());
  }

  /** Starts a new round if the last is over. */
  private boolean hasDue(long now) {
    if (round.isEmpty()) {
      ledger.changed().stream()
          .takeWhile(state -> dueAt(state) <= now)
          .limit(ROUND_KEYS)
          .sorted(KeyState.BY_COUNTS)
          .forEach(round::add);
    }
    return !round.isEmpty();
  }

  /** Publishes a little more than must go, so that the journal's parts are not tiny. */
  private void makeRoom(long now) {
    round.clear();
    while (ledger.heapBytes() > heapBudget - heapBudget / 16) {
      publish(requireNonNull(ledger.oldest()), now);
    }
    trimJournal();
  }

  private void trimJournal() {
    KeyState oldest = ledger.oldest();
    journal.removeBefore(oldest == null ? journal.next() : oldest.changedBy);
  }

  private void publish(KeyState state, long now) {
    sweeper.beforeStoringKeys();
    publisher.publish(state, now);
    ledger.settle(state);
  }
}
