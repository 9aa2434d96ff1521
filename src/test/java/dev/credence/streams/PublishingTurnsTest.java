package dev.credence.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class PublishingTurnsTest {
  private static final long NOW = 100_010;

  private final Pressure pressure = new Pressure();
  private final PublishingTurns turns = new PublishingTurns(pressure, Duration.ofSeconds(1));

  @Test
  void withNoPressureATurnComesWhenThereIsWork() {
    assertThat(turns.next(NOW + 7, NOW)).isEqualTo(NOW + 7);
  }

  @Test
  void requestsPutTurnsOnTheBeatUnlessWorkIsPilingUp() {
    pressure.sawRequest(NOW);
    assertThat(turns.next(NOW + 7, NOW)).isEqualTo(100_250);
    assertThat(turns.next(Long.MAX_VALUE, NOW)).isEqualTo(Long.MAX_VALUE);
    turns.ended(true);
    assertThat(turns.next(NOW, NOW)).isEqualTo(NOW);
  }

  @Test
  void aBacklogKeepsTurnsOnTheBeatUntilItEnds() {
    pressure.sawBacklog(NOW);
    turns.ended(true);
    assertThat(turns.next(0, NOW)).isEqualTo(100_250);
    assertThat(turns.next(0, NOW + 1000)).isZero();
  }
}
