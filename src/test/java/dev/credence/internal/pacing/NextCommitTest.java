package dev.credence.internal.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NextCommitTest {
  private final NextCommit next = new NextCommit();

  @Test
  void aCommitThatIsDueWaitsUntilThePollHasBeenWorkedThrough() {
    next.bringForwardTo(20);
    assertThat(next.take(19)).isFalse();
    assertThat(next.takesThisPoll()).isFalse();
    assertThat(next.take(20)).isFalse();
    assertThat(next.takesThisPoll()).isTrue();
    assertThat(next.take(21)).isTrue();
    assertThat(next.take(22)).isFalse();
    assertThat(next.takesThisPoll()).isFalse();
  }

  @Test
  void aLongPollHoldsItUpOnlySoLong() {
    next.bringForwardTo(20);
    next.bringForwardTo(100);
    assertThat(next.take(269)).isFalse();
    assertThat(next.take(270)).isTrue();
    assertThat(next.takesThisPoll()).isFalse();
  }

  @Test
  void aCommitWhoseTaskHasGoneStopsOnePollAtMost() {
    next.bringForwardTo(20);
    assertThat(next.take(20)).isFalse();
    assertThat(next.takesThisPoll()).isTrue();
    assertThat(next.takesThisPoll()).isFalse();
  }
}
