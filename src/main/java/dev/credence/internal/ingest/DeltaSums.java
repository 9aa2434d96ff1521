package dev.credence.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.evidence.Detail;
import dev.credence.internal.evidence.Evidence;
import dev.credence.internal.model.Model;
import dev.credence.internal.model.Rules;
import dev.credence.internal.timeline.Resolution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds evidence up by key, arm and step of event time. A delta joins the list when its first event
 * comes, then grows.
 */
public final class DeltaSums {
  private static final long MOST_TRIALS_SUMMED = 1L << 30;

  /** The open deltas of one arm. Nearly every event falls in the same step as the one before it. */
  private static class ArmSums {
    Change.@Nullable Delta last;
    long lastStart;
    long lastEnd;
    @Nullable Map<Long, Change.Delta> byStart;
  }

  /** Most keys have no arms, so a key holds the sums of that case itself. */
  private static final class KeySums extends ArmSums {
    @Nullable Map<String, ArmSums> byArm;
  }

  private final Rules rules;
  private final Detail detail;
  private final long readOrder;
  private final List<Change> changes;
  private final Map<String, KeySums> open = new HashMap<>();

  /** For trials with ids, the time by which their ages are reckoned. */
  private final @Nullable Long trialsClock;

  DeltaSums(Rules rules, Detail detail, List<Change> changes) {
    this(rules, detail, Change.IN_ORDER, changes, null);
  }

  /**
   * Returns sums for trials with ids. The younger those are at the clock, the shorter are their
   * steps.
   */
  public static DeltaSums ofTrials(Rules rules, long readOrder, List<Change> changes, long clock) {
    return new DeltaSums(rules, Detail.SERVICE, readOrder, changes, clock);
  }

  private DeltaSums(
      Rules rules,
      Detail detail,
      long readOrder,
      List<Change> changes,
      @Nullable Long trialsClock) {
    this.trialsClock = trialsClock;
    this.detail = detail;
    this.rules = rules;
    this.readOrder = readOrder;
    this.changes = changes;
  }

  /**
   * Adds counts, which are negative for a retraction. A time that is still in the future counts as
   * now.
   */
  public void add(String key, String arm, long successes, long trials, long eventTime, long now) {
    long time = EventTime.countedAt(eventTime, now);
    // Larger counts travel alone, so that one which passes the limit takes no neighbour with it.
    Change.Delta sum =
        Math.abs(trials) <= MOST_TRIALS_SUMMED
            ? sumAt(key, arm, time, now)
            : start(key, arm, rules.modelFor(key));
    sum.evidence().add(successes, trials, time);
  }

  /** Adds the success of a trial with an id, whose reward came after a delay. */
  public void addReward(String key, String arm, long trialTime, long delay, long now) {
    long time = EventTime.countedAt(trialTime, now);
    Change.Delta sum = sumAt(key, arm, time, now);
    sum.evidence().add(1, 0, time);
    requireNonNull(sum.delays()).add(new Change.Delay(time, delay));
  }

  private Change.Delta sumAt(String key, String arm, long time, long now) {
    ArmSums sums = sumsOf(key, arm);
    if (sums.last != null && time >= sums.lastStart && time < sums.lastEnd) {
      return sums.last;
    }
    if (sums.last != null && sums.byStart == null) {
      sums.byStart = new HashMap<>(Map.of(sums.lastStart, sums.last));
    }
    Model model = rules.modelFor(key);
    long length =
        Math.min(
            detail.deltaMillis(model, time, now),
            trialsClock == null ? Long.MAX_VALUE : Resolution.YOUNG.lengthAt(time, trialsClock));
    sums.lastStart = time - time % length;
    sums.lastEnd = sums.lastStart + length;
    Change.Delta sum =
        sums.byStart == null
            ? start(key, arm, model)
            : sums.byStart.computeIfAbsent(sums.lastStart, _ -> start(key, arm, model));
    sums.last = sum;
    return sum;
  }

  private ArmSums sumsOf(String key, String arm) {
    KeySums sums = open.get(key);
    if (sums == null) {
      sums = new KeySums();
      open.put(key, sums);
    }
    if (arm.isEmpty()) {
      return sums;
    }
    if (sums.byArm == null) {
      sums.byArm = new HashMap<>();
    }
    ArmSums ofArm = sums.byArm.get(arm);
    if (ofArm == null) {
      ofArm = new ArmSums();
      sums.byArm.put(arm, ofArm);
    }
    return ofArm;
  }

  private Change.Delta start(String key, String arm, Model model) {
    Change.Delta delta =
        new Change.Delta(
            key,
            arm,
            readOrder,
            new Evidence(model.memory()),
            trialsClock == null ? null : new ArrayList<>());
    changes.add(delta);
    return delta;
  }

  /** Makes the key's later events start new deltas, after whatever joins the list now. */
  void close(String key) {
    open.remove(key);
  }

  void closeAll() {
    open.clear();
  }
}
