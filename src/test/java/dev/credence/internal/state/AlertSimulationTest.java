package dev.credence.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.evidence.Detail;
import dev.credence.internal.model.Rules;
import dev.credence.internal.settings.Configuration;
import dev.credence.message.Alert;
import dev.credence.message.Observation;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Seeded production lines, through the stages. Each case is a row of a table in docs/defects.md.
 */
@Tag("long")
class AlertSimulationTest {
  private static final int QUIET_RUNS = 1000;
  private static final int JUMP_RUNS = 201;
  private static final int STEPS = 2000;
  private static final int STEPS_BEFORE_JUMP = 400;
  private static final Line USUAL = new Line(0.01, 200, 0.015, 0.02, 50, Duration.ofMinutes(1));

  /**
   * A line that usually runs at one rate, and must raise no alarm at a tolerated one. It makes a
   * lot of parts in each period.
   */
  private record Line(
      double usual, double strength, double tolerated, double limit, int lot, Duration period) {
    long[] defects(int run, int steps, IntToDoubleFunction rateAt) {
      RandomGenerator random = new SplittableRandom(run);
      return IntStream.range(0, steps)
          .mapToLong(step -> {
            // The gaps between defects are geometric.
            double logPass = Math.log1p(-rateAt.applyAsDouble(step));
            return DoubleStream.iterate(
                        0,
                        part -> part <= lot,
                        part -> part + 1 + Math.floor(Math.log(1 - random.nextDouble()) / logPass))
                    .count()
                - 1;
          })
          .toArray();
    }

    Rig analyze(String memory, double confidence, long[] defects) {
      Rig rig = new Rig("");
      String yaml =
          "models: [{match: k, prior: {mean: %s, strength: %s}, memory: %s, alerts: [{name: a, above: %s, confidence: %s}]}]"
              .formatted(usual, strength, memory, limit, confidence);
      Analysis analysis =
          new Analysis(
              RULES.computeIfAbsent(yaml, text -> Configuration.parse(text).rules()),
              Detail.ALERTS,
              rig::reject,
              rig.now);
      for (int step = 0; step < defects.length; step++) {
        analysis.add(
            Observation.counted("k", defects[step], lot)
                .withTime(Instant.EPOCH.plus(period.multipliedBy(step))),
            rig);
      }
      analysis.publish(rig);
      return rig;
    }

    Detector credence(String memory, double confidence) {
      return (defects, from) ->
          analyze(memory, confidence, defects).alerts.stream()
              .filter(Alert::isFiring)
              .mapToInt(alert -> (int) (alert.trials() / lot) - 1)
              .filter(step -> step >= from)
              .findFirst()
              .orElse(NEVER);
    }

    /**
     * Page's CUSUM, which is told the new rate, and whose threshold is fitted to 1% of false alarms
     * on the same runs.
     */
    Detector oracle(double jumped) {
      double threshold =
          IntStream.range(0, QUIET_RUNS)
              .mapToDouble(run ->
                  Arrays.stream(cusum(defects(run, STEPS, step -> tolerated), jumped))
                      .max()
                      .orElseThrow())
              .sorted()
              .toArray()[QUIET_RUNS * 99 / 100 - 1];
      return (defects, from) -> {
        double[] sums = cusum(defects, jumped);
        return IntStream.range(from, sums.length)
            .filter(step -> sums[step] > threshold)
            .findFirst()
            .orElse(NEVER);
      };
    }

    private double[] cusum(long[] defects, double jumped) {
      double[] sums = new double[defects.length];
      for (int step = 0; step < sums.length; step++) {
        double evidence =
            defects[step] * Math.log(jumped / tolerated)
                + (lot - defects[step]) * Math.log((1 - jumped) / (1 - tolerated));
        sums[step] = Math.max(0, (step == 0 ? 0 : sums[step - 1]) + evidence);
      }
      return sums;
    }

    long falseAlarms(Detector detector) {
      return IntStream.range(0, QUIET_RUNS)
          .parallel()
          .filter(run -> detector.firstAlarm(defects(run, STEPS, step -> tolerated), 0) != NEVER)
          .count();
    }

    /**
     * Returns the median number of parts until an alarm, from the step at which the rate begins to
     * follow a function.
     */
    long delay(Detector detector, IntToDoubleFunction rateAfter) {
      int[] steps =
          IntStream.range(0, JUMP_RUNS)
              .parallel()
              .map(run ->
                  detector.firstAlarm(
                      defects(
                          run,
                          STEPS,
                          step ->
                              step < STEPS_BEFORE_JUMP
                                  ? usual
                                  : rateAfter.applyAsDouble(step - STEPS_BEFORE_JUMP)),
                      STEPS_BEFORE_JUMP))
              .sorted()
              .toArray();
      return (steps[JUMP_RUNS / 2] - STEPS_BEFORE_JUMP + 1L) * lot;
    }

    double errorOfMean(String memory) {
      return Math.sqrt(
          IntStream.range(0, QUIET_RUNS)
              .parallel()
              .mapToDouble(run ->
                  analyze(
                              memory,
                              0.99,
                              defects(
                                  run,
                                  STEPS_BEFORE_JUMP
                                      + run * (STEPS - STEPS_BEFORE_JUMP) / QUIET_RUNS,
                                  step -> tolerated))
                          .latest("k")
                          .estimate()
                          .mean()
                      - tolerated)
              .map(error -> error * error)
              .average()
              .orElseThrow());
    }
  }

  private static final int NEVER = 1_000_000;
  private static final Map<String, Rules> RULES = new ConcurrentHashMap<>();

  private interface Detector {
    int firstAlarm(long[] defects, int fromStep);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "adaptive|0.99|1 1350 400 50 0.0005",
        "adaptive|0.9|7 1050 350 50 0.0005",
        "{halfLife: 10m}|0.99|0 5600 800 150 0.0028",
        "{halfLife: 40m}|0.99|1 5100 1600 300 0.0016",
        "{window: 40m}|0.99|2 1900 1000 250 0.0025",
        "all|0.99|1 27200 8600 1450 0.0005"
      })
  void falseAlarmsDelaysAndErrorsAreAsTheManualSays(
      String memory, double confidence, String stated) {
    Detector credence = USUAL.credence(memory, confidence);
    assertThat(
            String.format(
                Locale.ROOT,
                "%d %d %d %d %.4f",
                USUAL.falseAlarms(credence),
                USUAL.delay(credence, step -> 0.03),
                USUAL.delay(credence, step -> 0.05),
                USUAL.delay(credence, step -> 0.2),
                USUAL.errorOfMean(memory)))
        .isEqualTo(stated);
  }

  @Test
  void soAreTheOraclesDelays() {
    assertThat(
            DoubleStream.of(0.03, 0.05, 0.2)
                .mapToObj(jumped -> USUAL.delay(USUAL.oracle(jumped), step -> jumped)))
        .containsExactly(1400L, 400L, 50L);
  }

  /**
   * The figures are the false alarms, the delay and the oracle's delay. A drift reaches the new
   * rate in a thousand steps.
   */
  @ParameterizedTest
  @CsvSource({
    "3e-6,1e6,6e-6,1e-5,100000,PT1M,3e-5,1,0 500000 500000",
    "0.3,200,0.32,0.35,50,PT1M,0.45,1,0 350 300",
    "0.01,200,0.015,0.02,20,P1D,0.1,1,112 80 100",
    "0.01,200,0.015,0.02,50,PT1M,0.04,1000,1 29700 25900"
  })
  void soAreThoseOfOtherLines(
      double usual,
      double strength,
      double tolerated,
      double limit,
      int lot,
      Duration period,
      double reached,
      int steps,
      String stated) {
    Line line = new Line(usual, strength, tolerated, limit, lot, period);
    IntToDoubleFunction rate =
        step -> usual + (reached - usual) * Math.min(1, (step + 1.0) / steps);
    Detector credence = line.credence("adaptive", 0.99);
    assertThat(
            line.falseAlarms(credence)
                + " "
                + line.delay(credence, rate)
                + " "
                + line.delay(line.oracle(reached), rate))
        .isEqualTo(stated);
  }
}
