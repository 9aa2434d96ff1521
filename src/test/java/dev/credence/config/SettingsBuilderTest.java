package dev.credence.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.credence.internal.model.ArmTerms;
import dev.credence.internal.model.Policy;
import dev.credence.internal.settings.Configuration;
import dev.credence.posterior.Goal;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class SettingsBuilderTest {
  private static Configuration read(Settings settings) {
    return settings.unwrap(Configuration.class);
  }

  /** A model's fingerprint covers every one of its settings. */
  @Test
  void itGivesWhatTheSameYamlGives() {
    Settings built =
        Settings.builder()
            .name("rates")
            .partitions(2)
            .seed(-7)
            .snapshotInterval(Duration.ofMillis(500))
            .snapshotGrid(false)
            .attributionWindow(Duration.ofMinutes(10))
            .attributionGrace(Duration.ofMinutes(1))
            .snapshotsTopic("s")
            .weightsTopic("w")
            .decisionsTopic("d")
            .alertsTopic("a")
            .rejectsTopic("r")
            .model(
                "a*",
                model ->
                    model
                        .prior(0.02, 50)
                        .halfLife(Duration.ofSeconds(6))
                        .expireAfter(Duration.ofSeconds(9))
                        .credibleMass(0.9)
                        .arms("on", "010")
                        .goal(Goal.MIN)
                        .explore(0.1)
                        .onUpdate(true))
            .model(
                "b*",
                model ->
                    model
                        .logGrid(0.001, 0.5, 9)
                        .betaPrior(1, 99)
                        .window(Duration.ofSeconds(1))
                        .inspection(0.9, 0.99)
                        .alertAbove("high", 0.1, 0.95)
                        .alertBelow("low", 0.001, 0.9))
            .model(
                "c*",
                model ->
                    model
                        .grid(0.25, 0.75)
                        .priorWeights(1, 3)
                        .rememberAll()
                        .level("low", 0.5)
                        .level("high", 1)
                        .action("x", Map.of("low", 2))
                        .action("y", 1)
                        .actionValue("y", "{\"n\":[1.50,\"2\",null,true]}"))
            .model("d*", model -> model.linearGrid(0.1, 0.9, 9).uniformPrior())
            .build();
    Settings parsed =
        Settings.parse(
            """
            name: rates
            partitions: 2
            seed: -7
            snapshots: {interval: 500ms, grid: false}
            attribution: {window: 10m, grace: 1m}
            topics: {names: {snapshots: s, weights: w, decisions: d, alerts: a, rejects: r}}
            models:
              - {match: a*, prior: {mean: 0.02, strength: 50.0}, memory: {halfLife: 6000ms}, expireAfter: 9000ms, credibleMass: 0.9,
                 decisions: {arms: [on, 010], goal: min, explore: 0.1, onUpdate: true}}
              - {match: b*, grid: {from: 0.001, to: 0.5, points: 9, scale: log}, prior: {beta: [1.0, 99.0]}, memory: {window: 1000ms},
                 inspection: {sensitivity: 0.9, specificity: 0.99},
                 alerts: [{name: high, above: 0.1, confidence: 0.95}, {name: low, below: 0.001, confidence: 0.9}]}
              - {match: c*, grid: [0.25, 0.75], prior: {weights: [1.0, 3.0]}, memory: all, levels: [{name: low, upTo: 0.5}, {name: high, upTo: 1.0}],
                 decisions: {actions: [{name: x, weight: {low: 2}}, {name: y, weight: 1.0, value: {n: [1.50, "2", null, true]}}]}}
              - {match: d*, grid: {from: 0.1, to: 0.9, points: 9}, prior: uniform}
            """);

    assertThat(read(built).rules().fingerprint()).isEqualTo(read(parsed).rules().fingerprint());
    assertThat(read(built))
        .usingRecursiveComparison()
        .ignoringFields("inputs", "rules.models")
        .isEqualTo(read(parsed));
    assertThat(built).extracting(Settings::name, Settings::partitions).containsExactly("rates", 2);
  }

  @Test
  void namesStayText() {
    Settings built =
        Settings.builder().model("${HOME}: *", model -> model.arms("null", "${A}")).build();
    assertThat(read(built).rules().modelFor("${HOME}: x").policy())
        .isEqualTo(
            new Policy.Arms(
                Goal.MAX,
                0,
                new TreeMap<>(Map.of("${A}", ArmTerms.USUAL, "null", ArmTerms.USUAL)),
                true,
                null,
                0.0025));
  }

  @Test
  void whatWouldMisleadIsRefusedWithItsPlace() {
    assertThatThrownBy(() ->
            Settings.builder()
                .model("*", model -> model.rememberAll().alertAbove("high", 0.02, 0.99))
                .build())
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("settings: models[0].alerts[0]: the prior alone");
    assertThatThrownBy(
            () -> Settings.builder().model("*", model -> model.explore(Double.NaN)).build())
        .hasMessageContaining("models[0].decisions.explore", "NaN");
    assertThatThrownBy(() -> Settings.builder().model("*", model -> model.actionValue("x", "{")))
        .hasMessageContaining("is not JSON");
  }

  @Test
  void anExperimentsTermsAreThoseOfTheFile() {
    Settings built =
        Settings.builder()
            .model(
                "k",
                model ->
                    model
                        .arms("a", "b")
                        .share("a", 0.1)
                        .payoff("c", 2.5)
                        .control("a")
                        .tolerance(0.01))
            .build();
    Settings parsed =
        Settings.parse(
            "models: [{match: k, decisions: {arms: [{name: a, share: 0.1}, b, {name: c, payoff: 2.5}], control: a, tolerance: 0.01}}]");
    assertThat(built.unwrap(Configuration.class).rules().modelFor("k").policy())
        .isEqualTo(parsed.unwrap(Configuration.class).rules().modelFor("k").policy());
  }
}
