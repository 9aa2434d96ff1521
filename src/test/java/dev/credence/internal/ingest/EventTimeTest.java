package dev.credence.internal.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.state.Rig;
import java.time.Instant;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventTimeTest {
  @Property(seed = "1", tries = 200)
  void anEventsTimeDoesNotDependOnWhenItIsRead(
      @ForAll @IntRange(min = -9000, max = 9000) int statedMinutes,
      @ForAll @IntRange(min = -1400, max = 9000) int readMinutes) {
    long timestamp = Rig.START.toEpochMilli();
    Instant stated = Rig.minute(statedMinutes);
    long time = EventTime.of(stated, timestamp, Rig.minute(readMinutes).toEpochMilli());
    assertThat(time).isEqualTo(Math.min(timestamp, stated.toEpochMilli()));
    assertThat(EventTime.isReplaced(stated, time)).isEqualTo(statedMinutes > 0);
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 0, 1_772_323_200L, 1_772_323_200_000_000L})
  void aTimestampThatIsNonsenseIsNotUsed(long timestamp) {
    long now = Rig.minute(60).toEpochMilli();
    assertThat(EventTime.of(Rig.START, timestamp, now)).isEqualTo(Rig.START.toEpochMilli());
    assertThat(EventTime.of(null, timestamp, now)).isEqualTo(now);
  }
}
