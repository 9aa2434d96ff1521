package dev.credence.internal.evidence;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.credence.internal.state.Rig;
import dev.credence.message.Counts;
import dev.credence.message.Observation;
import dev.credence.message.Reward;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
  private static String memory(String memory) {
    return "models: [{match: k, memory: " + memory + "}]";
  }

  private static Observation seen(long successes, long trials, long minute) {
    return Observation.counted("k", successes, trials).withTime(Rig.minute(minute));
  }

  @Test
  void aFlipKeepsItsTrialsTime() {
    Rig rig =
        new Rig(memory("{halfLife: 30m}"))
            .send(seen(0, 1, 0).withTrialId("1"), seen(0, 1, 30).withTrialId("2"));
    assertThat(
            rig.publish()
                .send(Reward.of("1").withTime(Rig.minute(30)))
                .publish()
                .latest("k")
                .effective())
        .isEqualTo(new Counts(0.5, 1.5));
  }

  @Test
  void aWindowMovesInSixtieths() {
    Rig rig =
        new Rig(memory("{window: 1h}"))
            .send(seen(3, 50, 200), seen(200, 210, 140), seen(0, 50, 141))
            .publish();
    assertThat(rig.latest("k").effective()).isEqualTo(new Counts(3, 100));
    assertThat(rig.counts()).containsEntry("k", "203/310");
  }

  @Test
  void allArmsAgeByTheKeysClockButAgeingIsNoChange() {
    Rig rig =
        new Rig(memory("{window: 1h}"))
            .send(seen(90, 100, 0).withArm("a"))
            .publish()
            .send(seen(0, 1, 600).withArm("b"))
            .publish();
    assertThat(rig.published).containsExactly("k|a 100", "k|b 1");
    assertThat(requireNonNull(rig.weights.get("k")).choices().get(0).mean())
        .isCloseTo(0.5, within(1e-3));
  }

  @Test
  void aFarFutureTimeCountsAsNow() {
    Rig rig =
        new Rig(memory("{halfLife: 1m}"))
            .send(Observation.counted("k", 1, 8), Observation.of("k", true).withTime(Instant.MAX));
    assertThat(rig.publish().latest("k").effective()).isEqualTo(new Counts(2, 9));
  }

  @Test
  void aNewMemoryCarriesTheEffectiveCountsOver() {
    Rig rig = new Rig(memory("{halfLife: 1h}")).send(seen(8, 16, 0), seen(0, 2, 60)).publish();
    rig.restart(memory("{window: 10m}"));
    assertThat(rig.publish().latest("k").effective()).isEqualTo(new Counts(4, 10));
    assertThat(rig.send(seen(1, 1, 70)).publish().latest("k").effective())
        .isEqualTo(new Counts(1, 1));
    rig.restart(memory("all"));
    assertThat(rig.publish().latest("k").estimate().mean()).isCloseTo(10.0 / 21, within(1e-4));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{window: 1h}", "{halfLife: 1h}"})
  void whatAFastClockDatedDoesNotMakeLaterEvidenceOld(String memory) {
    Rig rig = new Rig(memory(memory));
    long day = Duration.ofDays(1).toMillis();
    rig.now += day;
    rig.send(Observation.counted("k", 1, 100)).publish();
    rig.now -= day;
    rig.restart(memory(memory));
    assertThat(rig.send(Observation.counted("k", 500, 1000)).publish().latest("k").effective())
        .isEqualTo(new Counts(501, 1100));
  }
}
