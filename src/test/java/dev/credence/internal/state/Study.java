package dev.credence.internal.state;

import dev.credence.internal.evidence.Detail;
import dev.credence.internal.settings.Configuration;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import dev.credence.message.Reward;
import dev.credence.message.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ChengBetaSampler;
import org.jspecify.annotations.Nullable;

/** Simulated events, and what {@code analyze} makes of them. */
public final class Study {
  public final UniformRandomProvider random;

  /** The true rates, by record key, of the arms whose intervals are checked. */
  public final Map<String, Double> truth = new TreeMap<>();

  public final List<Event> events = new ArrayList<>();

  public Study(long seed) {
    random = new SplittableRandom(seed)::nextLong;
  }

  public double beta(double mean, double strength) {
    return ChengBetaSampler.of(random, mean * strength, (1 - mean) * strength).sample();
  }

  /** Adds the counts of an arm, and notes its rate. */
  public void count(String key, @Nullable String arm, double rate, int trials) {
    truth.put(Snapshot.recordKey(key, arm), rate);
    long successes = IntStream.range(0, trials).filter(trial -> random.nextDouble() < rate).count();
    events.add(new Observation(key, arm, successes, trials, null, null));
  }

  /**
   * Adds trials with ids, evenly between two times, and those of their rewards that have come by
   * the end. Delays are in minutes.
   */
  public void show(
      String key,
      double rate,
      int trials,
      Instant from,
      Instant to,
      ToDoubleFunction<UniformRandomProvider> delay,
      Instant end) {
    for (int i = 0; i < trials; i++) {
      Instant time = from.plusMillis(Duration.between(from, to).toMillis() * i / trials);
      String id = String.valueOf(events.size());
      events.add(Observation.of(key, false).withTrialId(id).withTime(time));
      Instant rewarded =
          random.nextDouble() < rate
              ? time.plusMillis((long) (60_000 * delay.applyAsDouble(random)))
              : Instant.MAX;
      if (!rewarded.isAfter(end)) {
        events.add(Reward.of(id).withTime(rewarded));
      }
    }
  }

  /** Returns a rig that only holds the outputs. */
  public Rig analyze(String yaml) {
    Rig outputs = new Rig("");
    Analysis analysis =
        new Analysis(
            Configuration.parse(yaml).rules(), Detail.ALERTS, outputs::reject, outputs.now);
    events.forEach(event -> analysis.add(event, outputs));
    analysis.publish(outputs);
    return outputs;
  }

  /** Returns the share of the true rates that lie in their intervals. */
  public double coverage(String yaml) {
    Rig outputs = analyze(yaml);
    return truth.entrySet().stream()
        .mapToDouble(arm -> holds(outputs.latest(arm.getKey()), arm.getValue()) ? 1 : 0)
        .average()
        .orElseThrow();
  }

  public static boolean holds(Snapshot snapshot, double rate) {
    return snapshot.estimate().credibleInterval().low() <= rate
        && rate <= snapshot.estimate().credibleInterval().high();
  }
}
