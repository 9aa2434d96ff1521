package dev.credence.posterior;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.numbers.gamma.LogBeta;

/** Mixed priors and waiting trials, against a dense sum of the formula. */
class LikelihoodTest {
  private static final int CELLS = 40_000;

  private static double logPrior(Prior.Mixed prior, double rate) {
    return Math.log(
        IntStream.range(0, prior.parts().size())
            .mapToDouble(i -> {
              Prior.Beta part = prior.parts().get(i);
              return prior.weights().get(i)
                  * Math.exp(
                      (part.a() - 1) * Math.log(rate)
                          + (part.b() - 1) * Math.log1p(-rate)
                          - LogBeta.value(part.a(), part.b()));
            })
            .sum());
  }

  private static double logLikelihood(Likelihood seen, double q) {
    return seen.successes() * Math.log(q)
        + seen.failures() * Math.log1p(-q)
        + seen.waiting().stream()
            .mapToDouble(group -> group.trials() * Math.log1p(-q * group.share()))
            .sum();
  }

  @Property(tries = 60, seed = "1")
  void bothKindsOfGridFollowTheFormula(@ForAll long seed) {
    Random random = new Random(seed);
    Prior.Mixed prior =
        new Prior.Mixed(
            List.of(
                new Prior.Beta(random.nextDouble(1, 20), random.nextDouble(1, 300)),
                new Prior.Beta(1, 1)),
            List.of(1.0, random.nextDouble(0.001, 1)));
    Likelihood seen =
        new Likelihood(
            random.nextInt(100),
            random.nextInt(2) * random.nextInt(300),
            Stream.generate(() -> new Likelihood.Waiting(random.nextInt(500), random.nextDouble()))
                .limit(random.nextInt(4))
                .toList());
    Inspection inspection =
        random.nextBoolean()
            ? Inspection.PERFECT
            : new Inspection(new BigDecimal("0.9"), new BigDecimal("0.98"));
    Grid auto = Grid.auto(prior, inspection);
    double[] rates = IntStream.range(0, CELLS).mapToDouble(i -> (i + 0.5) / CELLS).toArray();
    double[] logs =
        Arrays.stream(rates)
            .map(rate -> logPrior(prior, rate) + logLikelihood(seen, auto.chanceOfTrue(rate)))
            .toArray();
    double highest = Arrays.stream(logs).max().orElseThrow();
    Posterior exact =
        new PointPosterior(
            rates,
            Posterior.normalize(Arrays.stream(logs).map(log -> Math.exp(log - highest)).toArray()));

    Grid fine =
        Grid.fixed(
                GridPoints.linear(new BigDecimal("0.0001"), new BigDecimal("0.9999"), 5000),
                new Prior.Uniform(),
                inspection)
            .withPrior(prior);
    for (Grid grid : List.of(auto, fine)) {
      Posterior posterior = grid.posterior(seen);
      assertThat(posterior.mean()).isCloseTo(exact.mean(), within(0.01 * exact.sd()));
      assertThat(posterior.quantile(0.025))
          .isCloseTo(exact.quantile(0.025), within(0.03 * exact.sd() + 2e-4));
      assertThat(posterior.quantile(0.975))
          .isCloseTo(exact.quantile(0.975), within(0.03 * exact.sd() + 2e-4));
    }
  }

  @Example
  void aTrialThatCouldNotHaveShownItsSuccessSaysNothing() {
    Posterior posterior =
        Grid.auto(new Prior.Beta(2, 98), Inspection.PERFECT)
            .posterior(new Likelihood(0, 0, List.of(new Likelihood.Waiting(1e9, 0))));
    assertThat(posterior.mean()).isCloseTo(0.02, within(1e-5));
  }

  @Example
  void nonsenseIsRefused() {
    assertThatThrownBy(() -> new Likelihood.Waiting(1, 1.5))
        .hasMessageContaining("share (1.5) from 0 to 1");
    assertThatThrownBy(() -> new Prior.Mixed(List.of(new Prior.Beta(1, 1)), List.of(0.0)))
        .hasMessageContaining("positive weight");
  }
}
