package dev.credence.internal.state;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.attribution.Attributor;
import dev.credence.internal.attribution.ForgottenKeys;
import dev.credence.internal.decision.Decider;
import dev.credence.internal.decision.WaitingRequests;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Detail;
import dev.credence.internal.evidence.Estimator;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.ingest.Change;
import dev.credence.internal.ingest.EventBatch;
import dev.credence.internal.ingest.PendingRequest;
import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.model.Rules;
import dev.credence.internal.output.Outputs;
import dev.credence.internal.pooling.Pooling;
import dev.credence.internal.progress.Progress;
import dev.credence.internal.publish.Alerts;
import dev.credence.internal.publish.Publisher;
import dev.credence.internal.publish.RankIndex;
import dev.credence.internal.publish.WaitingAlerts;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.StoredQueue;
import dev.credence.internal.storage.Table;
import dev.credence.message.BadInput;
import dev.credence.message.Decision;
import dev.credence.message.Request;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One partition of the keys: it takes deltas, publishes and decides.
 *
 * <p>A batch of deltas is written to a journal as one row and applied on the heap. A key's own rows
 * are written only when it is published, at most once in an interval. So the store does work for
 * each snapshot and not for each delta. After a crash, replaying the journal brings back both the
 * counts and the list of keys that are still to be published.
 */
public final class Shard {
  private static final int ROUND_KEYS = 8192;

  // The ranking and the filter of keys may take these shares of the heap budget, on top of it.
  private static final double RANKING_SHARE = 0.25;
  private static final double FILTER_SHARE = 0.03;

  /** Where a shard lies among the others, and how it writes to them. */
  public record Place(int partition, int partitions, ShuffleBatch.Sink shards) {}

  private final long interval;
  private final long heapBudget;
  private final Outputs outputs;
  private final StoredQueue journal;
  private final WaitingRequests waiting;
  private final WaitingAlerts alerts;
  private final ForgetFence fence;
  private final ChangedKeys changedKeys;
  private final Decider decider;
  private final Publisher publisher;
  private final KeySweeper sweeper;
  private final Rules rules;
  private final Pooling pooling;
  private final KeySurvey survey;
  private final QuietKeys quietKeys;
  private final RankIndex ranking;

  /**
   * The oldest of the keys that are due, sorted by their counts. Equal counts give nearly equal
   * snapshots, which side by side compress to almost nothing. Those go in order of name, in which a
   * store takes them fastest.
   */
  private final Queue<KeyState> round = new ArrayDeque<>();

  /**
   * Resumes from what the tables hold.
   *
   * @param keys holds the counts
   * @param queues holds short-lived rows, which would only make work for compaction among the keys
   * @param heapBudget in bytes; past it, changed keys are published before they are due
   */
  public Shard(
      Rules rules,
      Place place,
      Table keys,
      Table queues,
      long heapBudget,
      Outputs outputs,
      long now) {
    this.interval = rules.snapshotInterval().toMillis();
    this.rules = rules;
    this.heapBudget = heapBudget;
    this.outputs = outputs;
    journal = new StoredQueue(queues, Section.JOURNAL);
    waiting = new WaitingRequests(queues, this::answer);
    fence = new ForgetFence(queues, place.partitions());
    ForgottenKeys forgotten = new ForgottenKeys(rules, keys, now);
    KeyStore store =
        new KeyStore(
            rules, keys, Detail.SERVICE, new KeyFilter((long) (FILTER_SHARE * heapBudget)));
    changedKeys = new ChangedKeys(store, forgotten);
    Estimator estimator = new Estimator(rules.publishGrid());
    decider = new Decider(rules, estimator);
    ranking = new RankIndex((long) (RANKING_SHARE * heapBudget));
    publisher = new Publisher(estimator, decider, outputs, ranking);
    alerts = new WaitingAlerts(new Alerts(keys, outputs::alert), queues, now);
    sweeper = new KeySweeper(rules, keys, changedKeys, forgotten, now);
    pooling = new Pooling(rules, place.partition(), place.partitions(), keys, place.shards(), now);
    survey = new KeySurvey(rules, store, pooling, ranking, place.partitions(), now);
    quietKeys =
        new QuietKeys(
            interval,
            changedKeys,
            pooling,
            publisher,
            survey,
            new MaturingKeys(queues),
            this::store);
    for (long entry = journal.first(); entry < journal.next(); entry++) {
      List<Change> changes = ShuffleBatch.CHANGES.unpack(journal.get(entry));
      changedKeys.replay(changes, entry, now);
      pooling.count(changes, entry, now);
    }
  }

  /** Returns the index that queries rank this shard's arms by. */
  public RankIndex ranking() {
    return ranking;
  }

  /**
   * Takes a shuffle record from an {@link EventBatch} or an {@link Attributor}. Requests wait until
   * {@code progress} shows that the observations sent before them, on any partition, are here too.
   *
   * @param sentBy a time by which any requests had been sent, on the clock that {@code progress}
   *     goes by
   */
  public void accept(
      byte[] batch, long now, long sentBy, Progress progress, BooleanSupplier budget) {
    if (ShuffleBatch.REQUESTS.isKindOf(batch)) {
      waiting.add(batch, now, sentBy, progress, budget);
    } else if (ShuffleBatch.REJECTS.isKindOf(batch)) {
      ShuffleBatch.REJECTS.unpack(batch).forEach(outputs::reject);
    } else if (ShuffleBatch.ATTRIBUTED.isKindOf(batch)) {
      change(fence.admit(ShuffleBatch.ATTRIBUTED.unpack(batch)), null, now);
    } else if (pooling.accept(batch, now)) {
      survey.poolsChanged(now);
    } else {
      List<Change> changes = ShuffleBatch.CHANGES.unpack(batch);
      fence.raiseFor(changes);
      change(changes, batch, now);
    }
  }

  /**
   * Applies and journals changes, which need not be packed again if they came packed. They can
   * touch more keys than the heap holds, and are then journalled in parts.
   */
  private void change(List<Change> changes, byte @Nullable [] packed, long now) {
    for (int done = 0; done < changes.size(); ) {
      List<Change> rest = changes.subList(done, changes.size());
      int applied = changedKeys.apply(rest, journal.next(), now, heapBudget, outputs::reject);
      pooling.count(rest.subList(0, applied), journal.next(), now);
      journal.add(
          packed != null && applied == changes.size()
              ? packed
              : ShuffleBatch.CHANGES.pack(rest.subList(0, applied)));
      done += applied;
      if (changedKeys.heapBytes() > heapBudget) {
        makeRoom(now);
      }
    }
  }

  /**
   * Says by when the requests that were already stored had been sent. Call it before any is
   * answered.
   */
  public void storedRequestsWereSentBy(long time) {
    waiting.storedWereSentBy(time);
  }

  /** Returns true if requests are waiting for {@link #answerWaiting}. */
  public boolean hasWaiting() {
    return !waiting.isEmpty();
  }

  /** Answers the requests that need wait no longer, for as long as the budget allows. */
  public void answerWaiting(long now, Progress progress, BooleanSupplier budget) {
    waiting.answer(now, progress, budget);
  }

  private void answer(PendingRequest pending, long now) {
    try {
      outputs.decision(decide(pending.request(), now), pending.headers());
    } catch (BadInput bad) {
      outputs.reject(pending.rejectedFor(bad));
    }
  }

  /**
   * Draws from the counts so far, or throws {@link BadInput}. It writes to no table and no output.
   */
  public Decision decide(Request request, long now) {
    return decider.decide(
        request,
        changedKeys.stamp(request.key()),
        pooling.poolOf(rules.modelFor(request.key())).epoch(),
        key -> pooling.reckon(changedKeys.current(key), now),
        now);
  }

  /**
   * Returns since when alerts have waited for the input to be read, or the end of time. {@link
   * #publishDue} judges them.
   */
  public long alertsWaitingSince() {
    return alerts.waitingSince();
  }

  /** Returns the earliest time at which {@link #publishDue} has keys to publish or to sweep. */
  public long nextDue() {
    KeyState oldest = changedKeys.oldest();
    long background = Math.min(sweeper.nextDue(), Math.min(quietKeys.nextDue(), pooling.nextDue()));
    return Math.min(background, oldest == null ? Long.MAX_VALUE : dueAt(oldest));
  }

  /**
   * Returns when a key is due: an interval after it was last published, and no sooner than a tenth
   * of one after it changed, so that a burst of events makes one snapshot. If it seems to have been
   * published after it changed, another machine's clock was ahead, and the time of the change
   * stands in.
   */
  private long dueAt(KeyState state) {
    long earliest = Math.min(state.publishedAt(), state.changedAt()) + interval;
    return Math.max(earliest, state.changedAt() + interval / 10);
  }

  /** Returns the time of the oldest change that is not yet published, or the end of time. */
  public long oldestChange() {
    KeyState oldest = changedKeys.oldest();
    return oldest == null ? Long.MAX_VALUE : oldest.changedAt();
  }

  /**
   * Publishes the keys that are due and judges alerts, for as long as the budget allows. Expiry and
   * alerts wait for {@code progress} and {@code alertsRead}, in that order.
   */
  public void publishDue(long now, Progress progress, Progress alertsRead, BooleanSupplier budget) {
    quietKeys.startTurn(now, progress);
    Progress forAlerts = time -> !pooling.holdsAlerts() && alertsRead.reached(time);
    KeySweeper.Findings findings =
        new KeySweeper.Findings() {
          @Override
          public void outdated(KeyState state, long time) {
            publish(state, time, forAlerts);
          }

          @Override
          public void expired(List<Change> deletions, long time) {
            change(deletions, null, time);
          }
        };
    judgeQuietKeys(now, forAlerts, budget);
    while (hasDue(now) && budget.getAsBoolean()) {
      publish(round.remove(), now, forAlerts);
    }
    pooling.work(now, !survey.isFirst(), changedKeys.changed(), budget);
    trimJournal();
    // The sweeper always gets one step, so that busy keys cannot starve it.
    boolean more;
    do {
      more = sweeper.step(now, progress, findings);
    } while (more && budget.getAsBoolean());
    quietKeys.finishTurn(now, budget);
    alerts.flush(now);
    quietKeys.flush();
  }

  /**
   * A key that has changed again is judged when it is published, because it cannot be stored before
   * then.
   */
  private void judgeQuietKeys(long now, Progress progress, BooleanSupplier budget) {
    List<String> ready;
    do {
      ready = alerts.takeReady(progress);
      ready.stream()
          .filter(key -> !changedKeys.isChanged(key))
          .forEach(key -> publish(changedKeys.current(key), now, progress));
    } while (!ready.isEmpty() && budget.getAsBoolean());
  }

  /** Returns true if a key is due. It first starts a new round if the last is over. */
  private boolean hasDue(long now) {
    if (round.isEmpty()) {
      changedKeys.changed().stream()
          .takeWhile(state -> dueAt(state) <= now)
          .limit(ROUND_KEYS)
          .sorted(KeyState.BY_COUNTS.thenComparing(KeyState::key))
          .forEach(round::add);
    }
    return !round.isEmpty();
  }

  /** Publishes a little more than must go, so that the journal's parts are not tiny. */
  private void makeRoom(long now) {
    round.clear();
    while (changedKeys.heapBytes() > heapBudget - heapBudget / 16) {
      publish(requireNonNull(changedKeys.oldest()), now, time -> false);
    }
    alerts.flush(now);
    quietKeys.flush();
    trimJournal();
  }

  private void trimJournal() {
    KeyState oldest = changedKeys.oldest();
    journal.removeBefore(
        Math.min(
            pooling.firstUnstoredEntry(), oldest == null ? journal.next() : oldest.changedBy()));
  }

  private void publish(KeyState state, long now, Progress forAlerts) {
    pooling.reckon(state, now);
    pooling.see(state, now);
    alerts.judge(state, now, forAlerts);
    store(state, publisher.publish(state, now), now);
  }

  private void store(KeyState state, List<ArmState> moved, long now) {
    sweeper.beforeStoringKeys();
    alerts.queueMoved(state, moved, now);
    quietKeys.follow(state, now);
    changedKeys.settle(state);
  }
}
