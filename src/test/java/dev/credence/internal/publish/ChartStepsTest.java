package dev.credence.internal.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.timeline.Step;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ChartStepsTest {
  /**
   * Returns the length of step for some counts that come at even intervals, and are kept by the
   * minute.
   */
  private static Duration lengthFor(int count, Duration apart, long defects, long parts) {
    return ChartSteps.lengthFor(
        LongStream.range(0, count)
            .map(i -> i * apart.toMillis())
            .mapToObj(time -> new Span(time, time + 60_000, new Step(time, defects, parts), true))
            .toList(),
        200);
  }

  @Test
  void busyKeysGetShortStepsAndSparseOnesLongerSteps() {
    assertThat(lengthFor(180, Duration.ofMinutes(1), 10, 1000)).hasMinutes(1);
    assertThat(lengthFor(180, Duration.ofMinutes(1), 1, 1000)).hasMinutes(5);
    assertThat(lengthFor(180, Duration.ofMinutes(1), 999, 1000)).hasMinutes(5);
    assertThat(lengthFor(180, Duration.ofMinutes(1), 0, 1000)).hasMinutes(15);
    assertThat(lengthFor(5000, Duration.ofMinutes(1), 10, 1000)).hasHours(1);
  }

  @Test
  void dailyCountsGetDailyStepsWithNoGapsBetween() {
    assertThat(lengthFor(5, Duration.ofDays(1), 500, 10_000)).hasDays(1);
  }
}
