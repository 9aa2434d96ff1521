package dev.credence.internal.app;

import dev.credence.message.ArmChange;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import dev.credence.probability.Bernoulli;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.apache.commons.statistics.distribution.BinomialDistribution;

/**
 * The true rates behind the demo, and the counts that they give, from a few days before its start
 * onwards.
 */
final class DemoWorld {
  static final String HOME = "banners/home";
  static final String CHECKOUT = "banners/checkout";

  private static final Duration PAST = Duration.ofDays(4);
  private static final Duration LOT = Duration.ofMinutes(5);
  private static final Map<String, Double> CLICK_RATES =
      Map.of(
          "standard",
          0.04,
          "free-shipping",
          0.052,
          "new-arrivals",
          0.042,
          "spring-sale",
          0.027,
          "continue",
          0.095,
          "buy-now",
          0.102,
          "express",
          0.11);
  private static final double[] USUAL_DEFECT_RATES = {
    0.004, 0.008, 0.002, 0.011, 0.007, 0.005, 0.015, 0.009
  };

  private final RandomGenerator random = new SplittableRandom(1);
  private final Instant start;

  DemoWorld(Instant start) {
    this.start = start;
  }

  /** Gives all that happened before the start, in order. */
  void past(Consumer<Event> events) {
    for (Instant time = start.minus(PAST); time.isBefore(start); time = time.plus(LOT)) {
      inspect(time, 150, events);
      for (String banner : List.of("standard", "free-shipping", "new-arrivals")) {
        events.accept(views(HOME, banner, time, 25));
      }
      if (hoursAgo(time) > 40) {
        events.accept(views(HOME, "spring-sale", time, 25));
      }
      events.accept(views(CHECKOUT, "continue", time, 3));
      events.accept(views(CHECKOUT, "buy-now", time, 3));
    }
    events.accept(ArmChange.of(HOME, "spring-sale").withPaused(true));
  }

  /** Gives the counts of so many parts from each line. */
  void inspect(Instant time, int parts, Consumer<Event> events) {
    for (int line = 1; line <= USUAL_DEFECT_RATES.length; line++) {
      events.accept(counted("plant/line-" + line, defectRate(line, time), parts, time));
    }
    events.accept(counted("solder-joints", 3e-6, 400 * parts, time));
  }

  /** Returns how long a visitor takes to click on a banner, if they do. */
  Optional<Duration> click(String banner) {
    return Bernoulli.flip(CLICK_RATES.getOrDefault(banner, 0.0), random)
        ? Optional.of(Duration.ofMillis(random.nextLong(200, 15_000)))
        : Optional.empty();
  }

  private double defectRate(int line, Instant time) {
    double ago = hoursAgo(time);
    long minuteOfCycle = Duration.between(start, time).toMinutes() % 6;
    return switch (line) {
      // This one had a bad spell yesterday, and has another every few minutes from now on.
      case 2 ->
          (ago > 26 && ago < 31) || minuteOfCycle == 1 || minuteOfCycle == 2
              ? 0.05
              : USUAL_DEFECT_RATES[1];
      case 5 -> ago < 14 ? 0.031 : USUAL_DEFECT_RATES[4];
      case 7 -> ago < 55 ? 0.004 : USUAL_DEFECT_RATES[6];
      default -> USUAL_DEFECT_RATES[line - 1];
    };
  }

  private double hoursAgo(Instant time) {
    return Duration.between(time, start).toMinutes() / 60.0;
  }

  private Observation views(String key, String banner, Instant time, int views) {
    return counted(key, CLICK_RATES.getOrDefault(banner, 0.0), views, time).withArm(banner);
  }

  private Observation counted(String key, double rate, int trials, Instant time) {
    return Observation.counted(
            key,
            BinomialDistribution.of(trials, rate).inverseCumulativeProbability(random.nextDouble()),
            trials)
        .withTime(time);
  }
}
