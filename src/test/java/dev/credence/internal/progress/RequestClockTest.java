package dev.credence.internal.progress;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RequestClockTest {
  @Test
  void onlyThisProcesssStampsAreBelieved() {
    byte[] stamp = RequestClock.stamp(-5);
    assertThat(RequestClock.noEarlierThan(stamp)).isEqualTo(-5);
    long before = RequestClock.now();
    stamp[0]++;
    assertThat(RequestClock.noEarlierThan(stamp)).isBetween(before, RequestClock.now());
  }
}
