package dev.credence.internal.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.settings.Configuration;
import dev.credence.internal.state.Rig;
import dev.credence.message.Counts;
import dev.credence.message.Observation;
import dev.credence.message.Reward;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventTimeTest {
  @Property(seed = "1", tries = 200)
  void anEventsTimeDoesNotDependOnWhenItIsRead(
      @ForAll @IntRange(min = -9000, max = 9000) int statedMinutes,
      @ForAll @IntRange(min = -1400, max = 9000) int readMinutes) {
    long timestamp = Rig.START.toEpochMilli();
    Instant stated = Rig.minute(statedMinutes);
    long now = Rig.minute(readMinutes).toEpochMilli();
    assertThat(EventTime.of(EventTime.millisOf(stated), timestamp, now))
        .isEqualTo(Math.min(timestamp, stated.toEpochMilli()));
  }

  @Test
  void aTimeAfterItsRecordsTimestampIsCountedAsReplaced() {
    Rig rig = new Rig("");
    rig.timestamp = Rig.START.toEpochMilli();
    EventBatch batch = new EventBatch(Configuration.defaults().rules());
    Stream.of(Rig.minute(-1), Rig.START, Rig.START.plusMillis(1), Instant.MAX)
        .forEach(time -> batch.add(Observation.of("k", true).withTime(time), rig, rig.now));
    assertThat(batch.replacedTimes()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"-1,false", "0,true", "1772323200,true", "1772323200000000,false"})
  void aTimestampThatIsNonsenseCorrectsNoStatedTime(long timestamp, boolean standsInForNone) {
    long now = Rig.minute(60).toEpochMilli();
    assertThat(EventTime.of(Rig.START.toEpochMilli(), timestamp, now))
        .isEqualTo(Rig.START.toEpochMilli());
    assertThat(EventTime.writtenAt(timestamp, now)).isEqualTo(standsInForNone ? timestamp : now);
  }

  @Test
  void aProducerWhoseClockIsFastKeepsItsMatchesAndAgesNoOtherEvidence() {
    Rig rig = new Rig("models: [{match: k, memory: {window: 1h}}]");
    rig.timestamp = rig.now + Duration.ofHours(20).toMillis();
    rig.send(Observation.of("k", false), Observation.of("k", false).withTrialId("1"));
    rig.timestamp = rig.now;
    assertThat(rig.send(Observation.counted("k", 60, 500)).publish().latest("k").effective())
        .isEqualTo(new Counts(60, 502));

    rig.timestamp = rig.now + Duration.ofHours(20).toMillis();
    rig.now += Duration.ofHours(10).toMillis();
    assertThat(rig.send(Reward.of("1")).publish().counts()).containsEntry("k", "61/502");
  }
}
