package dev.credence.internal.state;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.publish.FiringIndex;
import dev.credence.internal.storage.NewerFormat;
import dev.credence.internal.storage.Section;
import dev.credence.message.Alert;
import dev.credence.message.Counts;
import dev.credence.message.Decision;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import dev.credence.message.Observation;
import dev.credence.message.Reject;
import dev.credence.message.Reward;
import dev.credence.message.StableHash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * {@code state-v1.txt} was written by the first format, and must never change: every build has to
 * open it. Each line is a table's number, a key and a value. It holds published keys under each
 * kind of memory, a firing alert, a forgotten key, an unpublished delta, a waiting request, a
 * pending trial and an unmatched reward.
 */
class StoredFormatTest {
  static final String SETTINGS =
      """
      models:
        - {match: fading, memory: {halfLife: 1h}}
        - {match: line, memory: {window: 1h}, prior: {mean: 0.01, strength: 200}, alerts: [{name: high, above: 0.02}]}
      """;

  private static Rig load() throws IOException {
    Rig rig = new Rig(SETTINGS);
    for (String line : Files.readAllLines(Path.of("src/test/resources/state-v1.txt"))) {
      String[] parts = line.split(" ", -1);
      rig.tables
          .get(0)
          .get(Integer.parseInt(parts[0]))
          .put(HexFormat.of().parseHex(parts[1]), HexFormat.of().parseHex(parts[2]));
    }
    return rig;
  }

  @Test
  void stateOfTheFirstFormatOpensWhole() throws IOException {
    Rig rig = load();
    rig.restart(SETTINGS);
    rig.send(
        Reward.of("pending").withTime(Rig.minute(1)),
        Reward.of("forgotten").withTime(Rig.minute(1)));
    rig.send(
        Observation.counted("fading", 0, 0).withTime(Rig.minute(60)),
        Observation.counted("line", 0, 1000).withTime(Rig.minute(90)));
    rig.advance(Duration.ofHours(2));

    assertThat(rig.counts())
        .isEqualTo(Map.of("coin", "8/11", "home|a", "4/101", "fading", "4/8", "line", "100/2000"));
    assertThat(rig.latest("fading").effective()).isEqualTo(new Counts(2, 4));
    assertThat(rig.alerts)
        .extracting(Alert::alert, Alert::state)
        .containsExactly(tuple("high", "resolved"));
    assertThat(rig.decisions)
        .extracting(Decision::id, Decision::choice)
        .containsExactly(tuple("waiting", "a"));
    assertThat(rig.rejects)
        .extracting(Reject::value)
        .containsExactly(Rig.json(Reward.of("stray").withTime(Rig.START)));
  }

  @Test
  void anAlertOfTheFirstFormatGoesOnFiringUntilThereAreGoodTrials() throws IOException {
    Rig rig = load();
    rig.restart(SETTINGS);
    rig.publish().send(Observation.of("line", true).withTime(Rig.minute(5000))).publish();
    assertThat(rig.alerts).isEmpty();
    assertThat(FiringIndex.list(rig.tables.get(0).get(0), null, 10))
        .extracting(Alert::key, Alert::alert, Alert::successes, Alert::trials)
        .containsExactly(tuple("line", "high", 100L, 1000L));
  }

  /**
   * Each line of {@code shuffles-v1.txt} is a record that the first release sent, and had not read.
   */
  @Test
  void shuffleRecordsOfTheFirstFormatAreReadWhole() throws IOException {
    Rig rig = new Rig(SETTINGS);
    rig.caughtUp = false;
    for (String line : Files.readAllLines(Path.of("src/test/resources/shuffles-v1.txt"))) {
      String[] parts = line.split(" ", -1);
      ShuffleBatch.Sink stage = parts[0].equals("deltas") ? rig::toShard : rig::toAttributor;
      stage.send(0, HexFormat.of().parseHex(parts[1]));
    }
    rig.restart(SETTINGS);
    rig.caughtUp = true;
    rig.send(Reward.of("pending").withTime(Rig.minute(1))).advance(Duration.ofHours(2));

    assertThat(rig.counts())
        .isEqualTo(Map.of("coin", "7/10", "fading", "4/10", "line", "100/1000", "home|a", "2/2"));
    assertThat(rig.latest("fading").effective()).isEqualTo(new Counts(2, 6));
    assertThat(rig.latest("line").effective()).isEqualTo(new Counts(100, 1000));
    assertThat(rig.decisions)
        .extracting(Decision::id, Decision::choice, decision -> decision.choices() != null)
        .containsExactly(tuple("unread", "a", true));
    assertThat(rig.lastHeaders).containsExactly(0, 0, 0, 1, 'h', 0, 0, 0, 1, 'v');
    assertThat(rig.rejects)
        .extracting(Reject::reason, Reject::offset, Reject::value)
        .containsExactly(
            tuple("bad-json", 42L, "{"),
            tuple("unmatched-reward", 41L, Rig.json(Reward.of("stray").withTime(Rig.START))));
  }

  @Test
  void aShuffleRecordOfAnUnknownKindOrVersionIsRefused() {
    Rig rig = new Rig("");
    for (byte[] batch : List.of(new byte[] {2, 'C'}, new byte[] {2, 'Z'}, new byte[] {99, 'S'})) {
      assertThatThrownBy(() -> rig.toShard(0, batch)).isInstanceOf(NewerFormat.class);
      assertThatThrownBy(() -> rig.toAttributor(0, batch)).isInstanceOf(NewerFormat.class);
    }
  }

  @Test
  void hashesNeverChange() {
    assertThat(StableHash.of(0, "coin")).isEqualTo(263700665652621249L);
    assertThat(Stream.of("", "k", "coins", "größer als 😀").map(text -> StableHash.of(1, text)))
        .containsExactly(
            -2529857523242969672L,
            -4482014961513695461L,
            4092252064086046153L,
            5443147216693180056L);
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    Rig rig = load();
    Rig.rows(rig.tables.get(0).get(0)).forEach(row -> row.value()[0] = 9);
    assertThatThrownBy(() -> rig.restart(SETTINGS))
        .isInstanceOf(NewerFormat.class)
        .hasMessageContaining("format version 9");
  }

  @Test
  void whatTheFirstFormatCountedIsTheOldestSum() throws IOException {
    Rig rig = load();
    rig.restart(SETTINGS);
    rig.send(
            Observation.counted("home", 1, 5).withArm("a").withTime(Rig.minute(1440)),
            Reward.of("pending").withTime(Rig.minute(1)))
        .publish();
    assertThat(rig.history(HistoryQuery.of("home")))
        .extracting(HistoryStep::start, HistoryStep::successes, HistoryStep::trials)
        .containsExactly(tuple(null, 4L, 101L), tuple(Rig.minute(1440), 1L, 5L));
  }

  @Test
  void aMemoryThatHadFadedCarriesOverToAnAdaptiveOne() throws IOException {
    Rig rig = load();
    rig.restart(SETTINGS);
    rig.send(Observation.counted("fading", 0, 0).withTime(Rig.minute(60))).publish();
    for (int start = 0; start < 2; start++) {
      rig.restart(SETTINGS.replace("{halfLife: 1h}", "adaptive"));
      rig.send(Observation.counted("fading", 0, 0).withTime(Rig.minute(60))).publish();
      Counts effective = requireNonNull(rig.latest("fading").effective());
      assertThat(new double[] {effective.successes(), effective.trials()})
          .containsExactly(new double[] {2, 4}, within(0.01));
    }
  }

  /** The first release stored such a key in 37 bytes, or under a half-life in 53. */
  @ParameterizedTest
  @CsvSource({"coin,37", "fading,53"})
  void aKeyWithOneEventTakesAtMostSixteenBytesMore(String key, int before) {
    Rig rig =
        new Rig(
            "models: [{match: fading, memory: {halfLife: 1h}, prior: {mean: 0.01, strength: 200}, alerts: [{name: a, above: 0.02}]}]");
    rig.alertsWait = 1000;
    for (int turn = 0; turn < 2; turn++) {
      rig.send(turn == 0 ? List.of(Observation.of(key, true)) : List.of()).publish();
      assertThat(rig.tables.get(0).get(0).get(Section.KEYS.key(key)))
          .hasSizeLessThanOrEqualTo(before + 16);
    }
  }

  @Test
  void theFirstStepAfterTheUpgradeCanBeAJump() throws IOException {
    Rig rig = load();
    rig.restart(SETTINGS.replace("{window: 1h}", "adaptive"));
    rig.send(Observation.counted("line", 500, 1000).withTime(Rig.minute(1440))).publish();
    assertThat(rig.latest("line").changedAt()).isEqualTo(Rig.minute(1440));
    assertThat(rig.latest("line").estimate().mean()).isCloseTo(0.5, within(0.01));
  }
}
