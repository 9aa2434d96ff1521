package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.cli.Cli;
import dev.credence.message.Counts;
import dev.credence.message.Reward;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExperimentIT {
  private static final String SETTINGS =
      """
      inputs: [{topic: NAME.decisions, where: {trigger: request}, fields: {arm: choice, trialId: id}, outcome: false}]
      models: [{match: home, decisions: {arms: [a, b], control: a}}]
      """;

  private static Cli cli(Child instance, String... args) {
    return Cli.run(
        "",
        Stream.concat(Stream.of(args), Stream.of("--url=" + instance.printed("Dashboard")))
            .toArray(String[]::new));
  }

  @Test
  void aPauseSurvivesAKillAndARetriedDecisionCreditsOneArm(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), SETTINGS)) {
      try (Child instance = bed.start("one")) {
        assertThat(
                cli(instance, "decide", "home", "--id=1", "--exclude=b")
                    .lines()
                    .get(0)
                    .path("choice")
                    .asText())
            .isEqualTo("a");
        assertThat(
                cli(instance, "arm", "home", "a", "--pause", "--payoff=2.5", "--share=none")
                    .status())
            .isZero();
        assertThat(cli(instance, "arm", "home", "a", "--payoff=-1").err())
            .contains("payoff must be a positive");
        bed.awaitCounts(Map.of("home|a", new Counts(0, 1)));
      }
      Child again = bed.start("one");
      Bed.eventually(() ->
          assertThat(cli(again, "show", "home").out())
              .contains("\"payoff\":2.5,\"paused\":true", "\"lift\""));
      assertThat(
              cli(again, "decide", "home", "--id=1", "--count=2")
                  .lines()
                  .get(0)
                  .path("slots")
                  .findValuesAsText("choice"))
          .containsExactly("b");
      bed.awaitCounts(Map.of("home|a", new Counts(0, 1), "home|b", new Counts(0, 1)));
      bed.send(Reward.of("1"));
      bed.awaitCounts(Map.of("home|a", new Counts(0, 1), "home|b", new Counts(1, 1)));
    }
  }
}
