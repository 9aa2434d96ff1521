package dev.credence.internal.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NextCommitTest {
  private final NextCommit next = new NextCommit();

  @Test
  void aCommitThatIsDueWaitsUntilThePollHasBeenWorkedThrough() {
    next.bringForwardTo(20);
    assertThat(next.claim(19)).isFalse();
    assertThat(next.claimPoll()).isFalse();
    assertThat(next.claim(20)).isFalse();
    assertThat(next.claimPoll()).isTrue();
    assertThat(next.claim(21)).isTrue();
    assertThat(next.claim(22)).isFalse();
    assertThat(next.claimPoll()).isFalse();
  }

  @Test
  void aLongPollHoldsItUpOnlySoLong() {
    next.bringForwardTo(20);
    next.bringForwardTo(100);
    assertThat(next.claim(269)).isFalse();
    assertThat(next.claim(270)).isTrue();
    assertThat(next.claimPoll()).isFalse();
  }

  @Test
  void aCommitWhoseTaskHasGoneStopsOnePollAtMost() {
    next.bringForwardTo(20);
    assertThat(next.claim(20)).isFalse();
    assertThat(next.claimPoll()).isTrue();
    assertThat(next.claimPoll()).isFalse();
  }
}
