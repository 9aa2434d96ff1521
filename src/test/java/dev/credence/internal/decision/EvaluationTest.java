package dev.credence.internal.decision;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.credence.internal.cli.Cli;
import dev.credence.internal.state.Rig;
import dev.credence.message.Observation;
import dev.credence.message.Request;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EvaluationTest {
  private static List<JsonNode> evaluate(String rows) {
    return Cli.run("key;arm;outcome;p\n" + rows, "evaluate", "-", "--probability=p", "--print=json")
        .lines();
  }

  @Test
  void eachOutcomeCountsByTheInverseOfItsProbability() {
    List<JsonNode> results = evaluate("k;a;1;0,5\nk;a;0;0,25\nk;b;1;0,1\n");
    assertThat(results)
        .extracting(result -> result.path("policy").asText())
        .containsExactly("logged", "even", "arm", "arm");
    assertThat(results.stream().mapToDouble(result -> result.path("rate").asDouble()).toArray())
        .containsExactly(new double[] {2.0 / 3, 12.0 / 16, 2.0 / 6, 1}, within(1e-12));
    assertThat(results.get(2).path("effectiveTrials").asDouble())
        .isCloseTo(36.0 / 20, within(1e-12));
    assertThat(results).allMatch(result -> result.path("warning").asText().contains("too few"));
  }

  @Test
  void aLogThatCannotSupportAnAnswerSaysSo() {
    assertThat(evaluate("k;a;1;1\nk;b;0;1\n").subList(1, 4))
        .allMatch(result ->
            !result.has("rate")
                && result.path("warning").asText().contains("every probability is 1"));
    assertThat(Cli.run("key,arm,outcome,probability\nk,a,1,0\n", "evaluate", "-").err())
        .contains("line 2", "above 0");
    assertThat(Cli.run("key,arm,outcome\nk,a,1\n", "evaluate", "-").err())
        .contains("no column \"probability\"");
    assertThat(
            Cli.run("{\"key\":\"k\",\"arm\":2,\"outcome\":1,\"probability\":0.5}", "evaluate", "-")
                .out())
        .contains("as logged", "an even split", "only 2");
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.1})
  void intervalsHoldTheTruthOnLogsOfCredencesOwnDecisions(double explore) {
    double[] rates = {0.04, 0.05, 0.06, 0.08};
    List<Boolean> held =
        IntStream.range(0, 150)
            .parallel()
            .boxed()
            .flatMap(seed -> {
              RandomGenerator random = new SplittableRandom(seed);
              Rig rig =
                  new Rig(
                      "snapshots: {grid: false}\nmodels: [{match: k, decisions: {arms: [0, 1, 2, 3], explore: "
                          + explore
                          + "}}]");
              Evaluation evaluation = new Evaluation();
              for (int batch = 0; batch < 25; batch++) {
                rig.decisions.clear();
                rig.send(
                    Stream.generate(() -> Request.of("k").withId("r" + random.nextLong()))
                        .limit(200)
                        .toList());
                List<Observation> seen =
                    rig.decisions.stream()
                        .map(decision ->
                            Observation.of("k", random.nextDouble() < rates[decision.index()])
                                .withArm(decision.choice()))
                        .toList();
                IntStream.range(0, seen.size())
                    .forEach(i -> evaluation.add(seen.get(i), rig.decisions.get(i).probability()));
                rig.send(seen);
              }
              return evaluation.results().stream()
                  .skip(1)
                  .map(result -> {
                    double truth =
                        result.arm() == null
                            ? DoubleStream.of(rates).average().orElseThrow()
                            : rates[Integer.parseInt(result.arm())];
                    return requireNonNull(result.low()) <= truth
                        && truth <= requireNonNull(result.high());
                  });
            })
            .toList();
    double coverage = Collections.frequency(held, true) / (double) held.size();
    System.out.printf("evaluate, explore %s: %.1f%%%n", explore, 100 * coverage);
    assertThat(coverage).isBetween(0.93, 0.985);
  }
}
