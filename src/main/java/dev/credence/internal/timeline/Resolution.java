package dev.credence.internal.timeline;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Divides event time into epoch-aligned steps, by their age on a key's clock.
 *
 * <p>As the clock moves on, steps only ever join, and each lies wholly within the one that it
 * joins. So it does not matter when or how often counts are merged.
 */
public final class Resolution {
  /** The start of the step that holds all that is older than the last tier. */
  public static final long OLDEST = Long.MIN_VALUE;

  public static final long SECOND = 1000;
  public static final long MINUTE = 60 * SECOND;
  private static final long HOUR = 60 * MINUTE;
  private static final long DAY = 24 * HOUR;

  private static final int MINUTES_KEPT_APART = 180;

  /** Steps of this length reach back at least this far, to where a step of the next length ends. */
  private record Tier(long length, long reach, long nextLength) {}

  /** At most 240 minutes, 213 hours, 392 days and the oldest sum. */
  public static final Resolution TIERED =
      new Resolution(
          new Tier(MINUTE, 3 * HOUR, HOUR),
          new Tier(HOUR, 8 * DAY, DAY),
          new Tier(DAY, 400 * DAY, DAY));

  /** The same, with the last minute by the second. */
  public static final Resolution LIVE = TIERED.after(new Tier(SECOND, MINUTE, MINUTE));

  /**
   * For trials whose rewards may still come. In the first hours, a step is at most a sixth of its
   * age, or a second.
   */
  public static final Resolution YOUNG =
      TIERED.after(
          new Tier(SECOND, 30 * SECOND, 5 * SECOND),
          new Tier(5 * SECOND, 2 * MINUTE, 20 * SECOND),
          new Tier(20 * SECOND, 10 * MINUTE, MINUTE));

  private final Tier[] tiers;

  private Resolution(Tier... tiers) {
    this.tiers = tiers;
  }

  private Resolution after(Tier... finer) {
    return new Resolution(Stream.concat(Stream.of(finer), Stream.of(tiers)).toArray(Tier[]::new));
  }

  /** Returns steps of one length, however old. */
  public static Resolution fixed(long length) {
    return new Resolution(new Tier(length, Long.MAX_VALUE / 2, length));
  }

  public long finest() {
    return tiers[0].length;
  }

  public long startOf(long time, long clock) {
    for (Tier tier : tiers) {
      if (time >= startOf(tier, clock)) {
        return floor(time, tier.length);
      }
    }
    return OLDEST;
  }

  public long lengthAt(long time, long clock) {
    long start = startOf(time, clock);
    return start == OLDEST ? Long.MAX_VALUE : endOf(time, clock) - start;
  }

  public long endOf(long time, long clock) {
    for (Tier tier : tiers) {
      if (time >= startOf(tier, clock)) {
        return floor(time, tier.length) + tier.length;
      }
    }
    return startOf(tiers[tiers.length - 1], clock);
  }

  private static long startOf(Tier tier, long clock) {
    return floor(clock - tier.reach, tier.nextLength);
  }

  private static long floor(long time, long length) {
    return time - Math.floorMod(time, length);
  }

  /**
   * Puts steps in order, and joins those that fall in one step of this resolution. The given list
   * is sorted in place.
   *
   * <p>The newest minutes that have evidence stay apart however old they are. Otherwise, after a
   * night's pause, the last hour would become one step, and a line that had recovered within it
   * would seem to have ended badly.
   */
  public List<Step> merge(List<Step> steps, long clock) {
    steps.sort(Comparator.comparingLong(Step::time));
    List<Step> merged = new ArrayList<>(steps.size());
    long apartFrom = finest() > MINUTE ? Long.MAX_VALUE : startOfNewestMinutes(steps);
    int tier = tiers.length;
    long tierEnd = startOf(tiers[tier - 1], clock);
    long end = Long.MIN_VALUE;
    for (Step step : steps) {
      if (step.time() < end) {
        merged.set(merged.size() - 1, merged.getLast().plus(step));
        continue;
      }
      // This follows the tiers in order, because asking for each step's end would cost several
      // divisions.
      while (step.time() >= tierEnd) {
        tierEnd = --tier == 0 ? Long.MAX_VALUE : startOf(tiers[tier - 1], clock);
      }
      end =
          tier == tiers.length
              ? tierEnd
              : floor(step.time(), tiers[tier].length) + tiers[tier].length;
      end =
          Math.min(end, step.time() < apartFrom ? apartFrom : floor(step.time(), MINUTE) + MINUTE);
      merged.add(step);
    }
    return merged;
  }

  private static long startOfNewestMinutes(List<Step> sorted) {
    long start = Long.MAX_VALUE;
    for (int i = sorted.size() - 1, minutes = 0; i >= 0 && minutes < MINUTES_KEPT_APART; i--) {
      if (sorted.get(i).time() < start) {
        start = floor(sorted.get(i).time(), MINUTE);
        minutes++;
      }
    }
    return start;
  }
}
