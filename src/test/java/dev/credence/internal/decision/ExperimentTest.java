package dev.credence.internal.decision;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.credence.internal.cli.Cli;
import dev.credence.internal.input.EventKind;
import dev.credence.internal.input.RecordReader;
import dev.credence.internal.output.JsonInput;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.schema.TopicFormat;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.state.Rig;
import dev.credence.internal.state.Study;
import dev.credence.internal.terminal.PosteriorTable;
import dev.credence.internal.terminal.Terminal;
import dev.credence.message.ArmChange;
import dev.credence.message.Choice;
import dev.credence.message.Decision;
import dev.credence.message.Event;
import dev.credence.message.KeyPosteriors;
import dev.credence.message.Observation;
import dev.credence.message.Picker;
import dev.credence.message.Reject;
import dev.credence.message.Request;
import dev.credence.message.Reward;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExperimentTest {
  private static Rig rig(String decisions) {
    Rig rig = new Rig("models: [{match: k, expireAfter: 30d, decisions: {" + decisions + "}}]");
    return rig.send(
            IntStream.range(0, 5)
                .mapToObj(arm -> Observation.counted("k", 48 + 2 * arm, 1000).withArm("a" + arm))
                .toList())
        .publish();
  }

  private static List<Choice> choices(Rig rig) {
    return requireNonNull(rig.weights.get("k")).choices();
  }

  private static Event parse(String json) {
    return RecordReader.readOne(EventKind.OBSERVATIONS, json.replace('\'', '"').getBytes(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachSlotsSharesAgreeWithItsLoggedProbability(boolean sticky) {
    Rig rig =
        rig("arms: [{name: a0, share: 0.1}, {name: a1, payoff: 1.1}, a2, a3, a4, spare, out], explore: 0.1")
            .send(ArmChange.of("k", "a4").withPaused(true))
            .publish();
    rig.send(
        IntStream.range(0, 100_000)
            .mapToObj(i ->
                new Request("k", "r" + i, null, sticky ? "u" + i : null, false, 3, List.of("out")))
            .toList());
    Map<List<String>, Integer> seen = new HashMap<>();
    Map<List<String>, Double> logged = new HashMap<>();
    for (Decision decision : rig.decisions) {
      List<String> drawn =
          requireNonNull(decision.slots()).stream().map(Decision.Slot::choice).toList();
      seen.merge(List.of(), 1, Integer::sum);
      for (int slot = 0; slot < 3; slot++) {
        seen.merge(drawn.subList(0, slot + 1), 1, Integer::sum);
        logged.put(drawn.subList(0, slot + 1), decision.slots().get(slot).probability());
      }
    }

    assertThat(logged.keySet())
        .hasSizeGreaterThan(60)
        .allSatisfy(drawn -> assertThat(drawn).doesNotHaveDuplicates().doesNotContain("a4", "out"));
    logged.forEach((drawn, probability) -> {
      int before = requireNonNull(seen.get(drawn.subList(0, drawn.size() - 1)));
      assertThat((double) requireNonNull(seen.get(drawn)))
          .as("%s", drawn)
          .isCloseTo(
              before * probability,
              within(4.5 * Math.sqrt(before * probability * (1 - probability))));
    });
    assertThat(logged.get(List.of("a0"))).isEqualTo(0.1);
  }

  @Test
  void aLocalPickerDrawsTheSameSingleChoices() {
    Rig rig =
        rig("arms: [{name: a0, share: 0.3}, a1, a2, a3]")
            .send(ArmChange.of("k", "a3").withPaused(true))
            .publish();
    Picker picker =
        JsonInput.decode(JsonOutput.encode(requireNonNull(rig.weights.get("k"))), Weights.class)
            .picker(0);
    for (int i = 0; i < 500; i++) {
      rig.decisions.clear();
      rig.send(
          Request.of("k").withId("r" + i), Request.of("k").withStickyKey("u" + i).withCount(2));
      assertThat(rig.decisions)
          .extracting(Decision::choice)
          .containsExactly(picker.pick("r" + i).choice(), picker.pickSticky("u" + i).choice());
    }
  }

  @Test
  void aPausedArmIsNeverChosenWhoeverNamesItAndHoweverLongItRests() {
    Rig rig =
        rig("onUpdate: true").send(parse("{'key':'k','arm':'a4','set':{'paused':true}}")).publish();
    rig.advance(Duration.ofDays(40)).advance(Duration.ofDays(1)).publish().restart("");
    rig.decisions.clear();
    rig.send(
        Request.of("k").withArms(List.of("a4", "b")).withCount(2),
        Request.of("k"),
        Request.of("k").withArms(List.of("b")).excluding(List.of("b")));

    assertThat(rig.decisions)
        .singleElement()
        .satisfies(decision ->
            assertThat(decision.slots()).containsExactly(new Decision.Slot("b", 1, 1, null)));
    assertThat(rig.rejects).extracting(Reject::reason).containsExactly("no-choices", "no-choices");
    assertThat(choices(rig))
        .extracting(Choice::choice, Choice::paused, Choice::probability, Choice::pBest)
        .containsExactly(tuple("a4", true, 0.0, null));
  }

  @Property(tries = 20, seed = "1")
  void theNewestChangeToEachThingWinsInAnyOrderAndThroughCrashes(@ForAll long seed) {
    Random random = new Random(seed);
    ArmChange change = ArmChange.of("k", "a");
    List<Event> events =
        new ArrayList<>(
            List.of(
                change.withPaused(true).withPayoff(2).withTime(Rig.minute(1)),
                change.withPaused(false).withShare(0.5).withTime(Rig.minute(2)),
                change.withShare(null).withTime(Rig.minute(3)),
                ArmChange.of("k", "added")));
    Collections.shuffle(events, random);
    String yaml =
        "models: [{match: k, memory: adaptive, decisions: {arms: [{name: a, share: 0.2, payoff: 9}, b]}}]";
    Rig rig = new Rig(yaml);
    for (Event event : events) {
      assertThat(parse(Rig.json(event))).isEqualTo(event);
      rig.send(event).advance(Duration.ofMillis(random.nextInt(1500))).restart(yaml);
    }
    assertThat(choices(rig.publish().publish()))
        .extracting(Choice::choice, Choice::paused, Choice::payoff, Choice::share)
        .containsExactly(
            tuple("a", false, 2.0, null),
            tuple("added", false, null, null),
            tuple("b", false, null, null));
  }

  @Test
  void sharesKeepTheirProportionsWhenNoArmIsFreeAndCannotPassOne() {
    Rig rig =
        rig("arms: [{name: a0, share: 0.1}, {name: a1, share: 0.3}]")
            .send(ArmChange.of("k", "a2").withShare(0.7))
            .publish();
    assertThat(rig.rejects)
        .singleElement()
        .satisfies(reject -> assertThat(reject.message()).contains("a2", "more than 1"));
    assertThat(choices(rig).stream().mapToDouble(Choice::probability).toArray())
        .containsExactly(new double[] {0.25, 0.75}, within(1e-12));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          arms: [{name: a, share: 0.6}, {name: b, share: 0.5}] | "b", the shares add up to more than 1
          arms: [{name: a, payoff: 0}]                         | arms[0].payoff: payoff must be a positive
          arms: [a, b], control: c                             | the control "c" is not one of
          actions: [{name: x}], control: x                     | this is for arms
          """)
  void settingsThatCannotBeAreRefusedByName(String decisions, String message) {
    assertThatThrownBy(() -> rig(decisions)).hasMessageContaining(message);
  }

  @Test
  void otherPeoplesFieldsSetNothing() {
    assertThat(parse("{'key':'k','outcome':1,'set':{'name':'spring'}}"))
        .isEqualTo(parse("{'key':'k','outcome':1,'set':2}"))
        .isEqualTo(Observation.of("k", true));
    assertThat(
            RecordReader.readOne(
                EventKind.REQUESTS, "{\"key\":\"k\",\"country\":\"DE\"}".getBytes(UTF_8)))
        .isEqualTo(Request.of("k"));
    assertThatThrownBy(() -> parse("{'key':'k','set':{'paused':true}}"))
        .hasMessageContaining("there is no arm");
    byte[] value =
        "{\"key\":\"k\",\"arm\":\"a\",\"set\":{\"paused\":true},\"a/b\":{\"payoff\":3}}"
            .getBytes(UTF_8);
    Map.of(
            "outcome: false",
            Observation.of("k", false).withArm("a"),
            "fields: {set: a/b}",
            ArmChange.of("k", "a").withPayoff(3))
        .forEach((mapping, expected) -> {
          RecordReader reader =
              new RecordReader(
                  requireNonNull(
                      Configuration.parse("inputs: [{topic: t, " + mapping + "}]")
                          .mappingsByTopic()
                          .get("t")),
                  TopicFormat.STANDARD);

          assertThat(reader.read(null, value, name -> null).events()).containsExactly(expected);
        });
  }

  @Test
  void actionsFillSlotsInProportionToTheirWeights() {
    Rig rig =
        new Rig(
            "models: [{match: k, decisions: {actions: [{name: x, weight: 6}, {name: y, weight: 3, value: 7}, {name: z, weight: 0}]}}]");
    rig.send(Request.of("k").excluding(List.of("x")).withCount(2));
    assertThat(JsonInput.decode(JsonOutput.encode(rig.decisions.get(0)), Decision.class).slots())
        .containsExactly(new Decision.Slot("y", 0, 1, "7"));
  }

  @Test
  void theTableShowsLiftsAndTheWinnerWithNamesInNaturalOrder() {
    String file = "key,arm,successes,trials\nk,b10,390,10000\nk,b2,300,10000\n";
    assertThat(Cli.run(file, "analyze", "-", "--control=b2").out().lines().skip(1))
        .satisfiesExactly(
            control -> assertThat(control).contains("b2").doesNotContain("+"),
            better -> assertThat(better).contains("b10", "+29.9% (+12", "winner"));
    assertThat(Cli.run(file, "analyze", "-", "--control=b3").err())
        .contains("\"b3\" is not an arm");
  }

  @Test
  void aLiveKeyMakesTheSameTable() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(InputStream.nullInputStream(), out, out, true);
    PosteriorTable.print(
        JsonInput.decode(
            JsonOutput.encode(
                rig("control: a0")
                    .send(ArmChange.of("k", "a1").withPaused(true))
                    .publish()
                    .query("k")),
            KeyPosteriors.class),
        terminal);
    terminal.flush();
    assertThat(out.toString(UTF_8)).contains("P(highest)", "lift", "paused", "█", "probability");
  }

  /**
   * The rates of two to five arms are drawn around 3%. Every batch of 1,000 decisions is followed
   * by a look.
   */
  @Test
  @Tag("long")
  void theFirstWinnerLosesLessThanTheToleranceOnAverage() {
    List<double[]> runs =
        IntStream.range(0, 600)
            .parallel()
            .mapToObj(seed -> {
              Study study = new Study(seed);
              double[] rates =
                  DoubleStream.generate(() -> study.beta(0.03, 800)).limit(2 + seed % 4).toArray();
              Rig rig = new Rig("snapshots: {grid: false}");
              rig.send(
                      IntStream.range(0, rates.length)
                          .mapToObj(arm -> ArmChange.of("k", String.valueOf(arm)))
                          .toList())
                  .publish();
              int decisions = 0;
              for (; requireNonNull(rig.weights.get("k")).winner() == null; decisions += 1000) {
                for (Choice arm : choices(rig)) {
                  study.count(
                      "k",
                      arm.choice(),
                      rates[Integer.parseInt(arm.choice())],
                      (int) (1000 * arm.probability() + study.random.nextDouble()));
                }
                rig.send(study.events).publish();
                study.events.clear();
              }
              double won = rates[Integer.parseInt(requireNonNull(rig.weights.get("k")).winner())];
              return new double[] {DoubleStream.of(rates).max().orElseThrow() / won - 1, decisions};
            })
            .toList();
    double loss = runs.stream().mapToDouble(run -> run[0]).average().orElseThrow();
    double[] taken = runs.stream().mapToDouble(run -> run[1]).sorted().toArray();
    System.out.printf(
        "winner: loses %.3f%%, wrong in %d of 600, after %.0f decisions (median), %.0f (90%%)%n",
        100 * loss, runs.stream().filter(run -> run[0] > 0).count(), taken[300], taken[540]);
    assertThat(loss).isLessThan(0.0025);
  }

  /**
   * Each row has the arms that one id drew, with a click as "!" and the arm that it names, and the
   * arms that are credited.
   */
  @ParameterizedTest
  @CsvSource({"a b !,b", "a b a !,a", "! a b,a", "a ! b !,a", "a b !a !b,a b", "!a !b a b,a b"})
  void aClickThatNamesNoArmCreditsOneOfARetriedDecisions(String events, String credited) {
    Rig rig = new Rig("");
    rig.fromDecisions = true;
    Stream.of(events.split(" "))
        .forEach(event ->
            rig.send(
                    event.startsWith("!")
                        ? new Reward(
                            "1", null, event.length() > 1 ? event.substring(1) : null, null)
                        : Observation.of("k", false).withArm(event).withTrialId("1"))
                .publish());
    assertThat(
            rig.snapshots.values().stream().filter(arm -> arm.successes() == 1).map(Snapshot::arm))
        .containsExactly(credited.split(" "));
    assertThat(rig.advance(Duration.ofDays(1)).rejects).isEmpty();
  }
}
