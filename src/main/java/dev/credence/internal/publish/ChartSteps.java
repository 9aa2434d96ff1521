package dev.credence.internal.publish;

import dev.credence.message.Counts;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses steps that show a rate's course: too short ones show only noise, and too long ones hide a
 * change.
 */
final class ChartSteps {
  private static final List<Duration> LENGTHS =
      LongStream.of(1, 5, 15, 60, 180, 360, 720, 1440, 3 * 1440, 7 * 1440, 30 * 1440, 365 * 1440)
          .mapToObj(Duration::ofMinutes)
          .toList();

  private static final List<Duration> TRENDS =
      LongStream.of(1, 7, 30, 365).mapToObj(Duration::ofDays).toList();

  /** This is the usual rule for the size of a p-chart's samples. */
  private static final int RARE_OUTCOMES_IN_A_STEP = 5;

  /** Fewer steps than this would show no course, however sure each of them was. */
  private static final int FEW_STEPS = 12;

  private ChartSteps() {}

  /**
   * Returns a length that gives at most about so many steps over some dated spans, which are in
   * order.
   */
  static Duration lengthFor(List<Span> spans, int most) {
    long extent = spans.isEmpty() ? 0 : spans.getLast().end() - spans.getFirst().start();
    long coarsest = spans.stream().mapToLong(span -> span.end() - span.start()).max().orElse(0);
    double affordable = Math.max(FEW_STEPS, rareOutcomes(spans) / RARE_OUTCOMES_IN_A_STEP);
    for (int i = 0; i + 1 < LENGTHS.size(); i++) {
      Duration length = LENGTHS.get(i);
      if (length.toMillis() >= coarsest && extent / length.toMillis() <= most) {
        long steps = count(spans, length);
        // Counts that come once a day get steps of a day, and not shorter ones with gaps between.
        if (steps <= 1 || (steps <= affordable && count(spans, LENGTHS.get(i + 1)) < steps)) {
          return length;
        }
      }
    }
    return LENGTHS.getLast();
  }

  /**
   * Returns where a trend starts: a day before the key's clock, or earlier if that would hold too
   * few outcomes.
   */
  static @Nullable Instant startOfTrend(List<Span> spans, long clock) {
    return TRENDS.stream()
        .map(Instant.ofEpochMilli(clock)::minus)
        .filter(start -> {
          List<Span> since =
              spans.stream().filter(span -> span.end() > start.toEpochMilli()).toList();
          return since.size() >= FEW_STEPS
              && rareOutcomes(since) >= FEW_STEPS * RARE_OUTCOMES_IN_A_STEP;
        })
        .findFirst()
        .orElse(null);
  }

  private static long count(List<Span> spans, Duration length) {
    return spans.stream()
        .mapToLong(span -> Math.floorDiv(span.start(), length.toMillis()))
        .distinct()
        .count();
  }

  private static double rareOutcomes(List<Span> spans) {
    Counts all =
        spans.stream().map(span -> span.counts().counts()).reduce(Counts.NONE, Counts::plus);
    return Math.min(all.successes(), all.failures());
  }
}
