package dev.credence.internal.settings;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.credence.internal.model.Policy;
import dev.credence.internal.model.Rules;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          models:~  - match: k~    gird: [0.5]                          | line 3: models[0].gird: there is no such setting; did you mean grid?
          seed: 1~seed: 2                                              | line 2: seed: this is already set on line 1
          models: [{match: *}]                                         | line 1: this is not YAML
          snapshots: {interval: 5}                                     | "5" is not a duration
          models: [{match: k, grid: [0, 1]}]                           | the grid needs a point strictly between 0 and 1
          models: [{match: k, grid: [0.5, 0.50]}]                      | has the point 0.50 twice
          models: [{match: k, grid: [0.2, 0.4], prior: {weights: [1, -1]}}] | weights[1] must be finite and not negative
          models: [{match: k, grid: [0.2, 0.4], prior: {weights: [0, 0]}}]  | weights must not all be 0
          models: [{match: k, grid: [0.2, 0.4], prior: {weights: [1]}}]     | 1 weights for the grid's 2 points
          models: [{match: k, prior: {weights: [1]}}]                  | prior weights need a fixed grid
          models: [{match: k, grid: {from: 0, to: 1, points: 10002}}]  | from 2 to 10001
          models: [{match: k, memory: {halfLife: 1h, window: 1h}}]     | must be one of all
          models: [{match: 'k*'}, {match: 'k1*'}]                      | no key can get here
          models: [{match: k, decisions: {explore: 2}}]                | write 2% as 0.02
          models: [{match: k, decisions: {arms: [a], actions: [{name: x}]}}] | this is for arms
          models: [{match: k, levels: [{name: a, upTo: 0.5}]}]         | the last level takes all higher rates
          inputs: [{topic: credence.rejects}]                          | would never end
          inputs: [{topic: t}, {topic: t}]                             | listed twice
          inputs: [{topic: t}, {topic: t, as: observations, fields: {key: key}}] | listed twice
          models: [{match: k, memory: null, prior: {beta: [1, 99]}, alerts: [{name: a, above: 0.1}]}] | explicit memory
          inputs: [{topic: t, trueWhen: x, falseWhen: X}]              | cannot be both true and false
          inputs: [{topic: t, outcome: false, fields: {outcome: o}}]   | a constant outcome
          kafka: {processing.guarantee: at_least_once}                 | counted twice
          kafka: {producer.acks: 1}                                    | could lose counts
          kafka: {bootstrap.server: x}                                 | did you mean bootstrap.servers?
          http: {host: 0.0.0.0}                                        | a token is needed
          http: {host: 0.0.0.0, token: null}                           | a token is needed
          name: ${UNSET}                                               | UNSET is not set
          """)
  void badSettingsAreRefusedWithTheirLineAndCause(String yaml, String message) {
    assertThatThrownBy(() -> Configuration.parse(yaml.replace('~', '\n')))
        .isInstanceOf(BadSettings.class)
        .hasMessageContaining(message)
        .hasMessageContaining("line ");
  }

  @Test
  void aNullIsNoSettingButCanBeAWord() {
    Configuration settings =
        Configuration.parse(
            "inputs: [{topic: t, where: {error: null}}]\nmodels: [{match: k, levels: ~, decisions: {arms: null}}]");
    assertThat(settings.rules().modelFor("k").policy())
        .isEqualTo(settings.rules().modelFor("other").policy());
    assertThat(settings.inputs().get(0).mapping().where()).containsEntry("error", Set.of("null"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "memory: all, alerts: [{name: a, above: 0.02}]",
        "memory: all, alerts: [{name: a, above: 0.000003}]",
        "memory: all, alerts: [{name: a, below: 0.98}]",
        "prior: {mean: 0.01, strength: 200}, alerts: [{name: a, above: 0.02}]",
        "levels: [{name: all}], decisions: {actions: [{name: x, weight: {all: 1}}]}"
      })
  void aMisleadingModelIsRefusedWithALineThatMendsIt(String model) {
    assertThatThrownBy(() -> Configuration.parse("models: [{match: k, " + model + "}]"))
        .satisfies(refusal -> {
          String mend =
              requireNonNull(refusal.getMessage())
                  .lines()
                  .reduce((first, last) -> last)
                  .orElseThrow();
          assertThat(
                  Configuration.parse("models: [{match: k, " + model + "," + mend + "}]")
                      .rules()
                      .models())
              .hasSize(2);
        });
  }

  @Test
  void aTestNoBetterThanChanceIsRefused() {
    assertThatThrownBy(() ->
            Configuration.parse(
                "models: [{match: k, inspection: {sensitivity: 0.9, specificity: 0.1}}]"))
        .hasMessageContaining("add up to more than 1")
        .hasMessageContaining("\n  inspection: {");
  }

  @Test
  void namesStayTextAndTheFirstMatchWins() {
    Rules rules =
        Configuration.parse(
                "models: [{match: 010, decisions: {arms: [on, 1.10, null]}}, {match: 'a*b*a'}, {match: 'a*'}]")
            .rules();
    assertThat(((Policy.Arms) rules.modelFor("010").policy()).arms().keySet())
        .containsExactly("1.10", "null", "on");
    assertThat(Stream.of("a/b/a", "aba", "ab", "ba", "8").map(key -> rules.modelFor(key).name()))
        .containsExactly("a*b*a", "a*b*a", "a*", "default", "default");
  }

  @Test
  void theEnvironmentFillsInValuesAndSecretsStayOutOfMessages() {
    Configuration settings =
        Configuration.parse(
            "name: ${NAME:-rates}\nhttp:\n  token: ${TOKEN}",
            Map.of("TOKEN", "hunter2", "CREDENCE_KAFKA_SSL_KEY_PASSWORD", "hunter2"));
    assertThat(settings.topic(Topic.SNAPSHOTS)).isEqualTo("rates.snapshots");
    assertThat(settings.kafka()).containsEntry("ssl.key.password", "hunter2");
    assertThat(settings + " " + settings.http()).doesNotContain("hunter2");
    assertThatThrownBy(() -> Configuration.parse("http: {token: \"hunter2}"))
        .hasMessageNotContaining("hunter2");
    assertThatThrownBy(() -> Configuration.parse("http: {token: *hunter2}"))
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void manyModelsMayShareTheirSettingsThroughAnAnchor() {
    String yaml =
        IntStream.range(0, 500)
            .mapToObj(i -> "  - {<<: *m, match: k" + i + "}\n")
            .collect(
                Collectors.joining("", "models:\n  - &m {match: first, credibleMass: 0.5}\n", ""));
    assertThat(Configuration.parse(yaml).rules().modelFor("k499").credibleMass()).isEqualTo(0.5);
  }

  @Test
  void anEscapeThatIsCutShortIsNotYaml() {
    assertThatThrownBy(() -> Configuration.parse("name: \"\\x"))
        .isInstanceOf(BadSettings.class)
        .hasMessageContaining("not YAML");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://hooks.example/hush",
        "{url: hooks.example/hush}",
        "{url: 'https://hooks.example/hush now'}",
        "{url: 'https://me:hush@hooks.example'}",
        "{url: ['https://hooks.example/hush']}",
        "{url: 'https://hooks.example/hush}",
        "{https://hooks.example/hush}",
        "{url: 'https://a.example', headers: {Authorization: \"hush\\nhush\"}}",
        "{url: 'https://a.example', headers: {Bearer hush}}",
        "{url: 'https://a.example', headers: 'Authorization: hush'}",
        "{url: 'https://a.example', headers: {Host: hush}}"
      })
  void aBadWebhookIsRefusedWithoutQuotingIt(String notify) {
    assertThatThrownBy(() -> Configuration.parse("notify: " + notify))
        .hasMessageContaining("line 1")
        .hasMessageNotContaining("hush");
  }

  @Test
  void inTheImageSettingsWithNoHostAreReachableButOnlyWithAToken() {
    Configuration.Http open =
        Configuration.parse("", Map.of("CREDENCE_HTTP_HOST", "0.0.0.0", "CREDENCE_TOKEN", "s3cret"))
            .http();
    assertThat(List.of(open.host(), requireNonNull(open.token())))
        .containsExactly("0.0.0.0", "s3cret");
    assertThat(Configuration.parse("", Map.of("CREDENCE_HTTP_HOST", "0.0.0.0")).http().isLoopback())
        .isTrue();
    assertThat(Configuration.parse("", Map.of("CREDENCE_TOKEN", "s3cret")).http().token()).isNull();
  }
}
