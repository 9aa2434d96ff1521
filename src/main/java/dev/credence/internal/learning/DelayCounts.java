package dev.credence.internal.learning;

import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * A model's rewards, by the time of their trial and by their delay. They may be added in any order.
 *
 * <p>Trials are grouped in cohorts that widen as they age, so the size grows with the log of the
 * time covered. Each is known by its end, and only ever joins others.
 */
public final class DelayCounts {
  private static final long NARROWEST_COHORT_MILLIS = 128;
  private static final int COHORT_WIDTHS_IN_ITS_AGE = 4;

  /** For each cohort's end, the number of rewards in each of the {@link Delays}' bins. */
  private NavigableMap<Long, long[]> cohorts = new TreeMap<>();

  private long clock;
  private long newestTrial;

  private long rewards;

  public long rewards() {
    return rewards;
  }

  /** Returns the latest time to which the input is known to have been read. */
  public long clock() {
    return clock;
  }

  public long newestTrial() {
    return newestTrial;
  }

  public void sawTrialAt(long time) {
    newestTrial = Math.max(newestTrial, time);
  }

  public void addReward(long trialTime, long delay) {
    rewards++;
    int bin = Delays.binOf((double) delay);
    clock = Math.max(clock, trialTime);
    cohort(trialTime, bin + 1)[bin]++;
    // A long backlog or file adds many narrow cohorts before anyone asks.
    if (cohorts.size() > 1024) {
      regroup();
    }
  }

  private long[] cohort(long time, int bins) {
    long width = NARROWEST_COHORT_MILLIS;
    while (clock - ceiling(time, 2 * width) >= COHORT_WIDTHS_IN_ITS_AGE * 2 * width) {
      width *= 2;
    }
    return cohorts.compute(
        ceiling(time, width),
        (end, known) ->
            known == null
                ? new long[bins]
                : known.length < bins ? Arrays.copyOf(known, bins) : known);
  }

  private static long ceiling(long time, long width) {
    return time + Math.floorMod(-time, width);
  }

  private void regroup() {
    Map<Long, long[]> before = cohorts;
    cohorts = new TreeMap<>();
    before.forEach((end, counts) -> {
      long[] joined = cohort(end, counts.length);
      for (int bin = 0; bin < counts.length; bin++) {
        joined[bin] += counts[bin];
      }
    });
  }

  /**
   * Returns what the rewards say of the delays, once the input has been read to some time. Delays
   * change, so the cohorts are dropped that lie behind both a few windows and enough rewards.
   */
  public ChainLadder ladderAt(long readTo, long window, long enough) {
    clock = Math.max(clock, readTo);
    regroup();
    ChainLadder ladder =
        ChainLadder.empty(
            Delays.binOf((double) window) + 1, rewards, Math.max(0, readTo - newestTrial));
    long mature = 0;
    for (Iterator<Map.Entry<Long, long[]>> newestFirst =
            cohorts.descendingMap().entrySet().iterator();
        newestFirst.hasNext(); ) {
      Map.Entry<Long, long[]> cohort = newestFirst.next();
      if (mature >= enough) {
        newestFirst.remove();
      } else {
        long age = readTo - cohort.getKey();
        mature += age > 2 * window ? LongStream.of(cohort.getValue()).sum() : 0;
        ladder.addCohort(age, cohort.getValue());
      }
    }
    return ladder;
  }

  public void write(Packer out) {
    out.number(rewards)
        .number(newestTrial)
        .number(clock)
        .list(
            cohorts.entrySet(),
            (cohort, to) -> to.signed(clock - cohort.getKey()).numbers(cohort.getValue()));
  }

  /** Times that lie after now were given by a clock that was fast, and count as now. */
  public static DelayCounts read(Unpacker in, long now) {
    DelayCounts counts = new DelayCounts();
    counts.rewards = in.number();
    counts.newestTrial = Math.min(now, in.number());
    long clock = in.number();
    counts.clock = Math.min(now, clock);
    for (int left = in.count(); left > 0; left--) {
      counts.cohorts.put(counts.clock - in.signed(), in.numbers());
    }
    return counts;
  }
}
