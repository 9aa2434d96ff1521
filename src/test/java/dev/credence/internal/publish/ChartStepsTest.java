package dev.credence.internal.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.credence.internal.model.Model;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.timeline.Step;
import dev.credence.message.Counts;
import java.time.Duration;
import java.util.stream.LongStream;
import org.apache.commons.statistics.distribution.BetaDistribution;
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

  @Test
  void aChartsPointIsTheObservedRateWhateverThePriorAndAllowsForInspection() {
    assertThat(observed("prior: {mean: 0.01, strength: 200}", 37).rate()).isEqualTo(37 / 400.0);
    BetaDistribution jeffreys = BetaDistribution.of(37.5, 363.5);
    assertThat(observed("grid: [0.01, 0.5]", 37).low())
        .isCloseTo(jeffreys.inverseCumulativeProbability(0.025), within(1e-4));
    assertThat(observed("prior: uniform", 0))
        .extracting(StepRate::rate, StepRate::low)
        .containsOnly(0.0);
    assertThat(observed("inspection: {sensitivity: 0.9, specificity: 0.9}", 120).rate())
        .isCloseTo(0.25, within(1e-12));
  }

  private static StepRate observed(String setting, int successes) {
    Model model =
        Configuration.parse("models: [{match: k, " + setting + "}]").rules().modelFor("k");
    return StepRate.observed(new Counts(successes, 400), StepRate.gridOf(model), 0.95);
  }
}
