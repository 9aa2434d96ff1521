package dev.credence.internal.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PacingTest {
  private static final long START = 100_010;

  private long now = START;
  private final Pacing pacing = new Pacing(() -> now, Duration.ofSeconds(1), true);

  @Test
  void anInstanceThatKeepsUpCommitsSoonAndPublishesWhenAKeyIsDue() {
    assertThat(pacing.commitDelay(true)).hasValue(100);
    assertThat(pacing.nextPublishing(now + 7, now, false)).isEqualTo(now + 7);
    assertThat(pacing.publishingTurn(0)).hasMillis(10);
  }

  @Test
  void requestsHurryOnlyTheCommitsThatTheyWaitForAndOnlyForTwoSeconds() {
    pacing.sawRequest();
    now += 1999;
    assertThat(pacing.commitDelay(true)).hasValue(5);
    assertThat(pacing.commitDelay(false)).hasValue(100);
    now++;
    assertThat(pacing.commitDelay(true)).hasValue(100);
  }

  @Test
  void requestsPutPublishingOnTheBeatUnlessWorkIsPilingUpOrTheIntervalIsShorter() {
    pacing.sawRequest();
    assertThat(pacing.nextPublishing(now + 7, now, false)).isEqualTo(100_250);
    assertThat(pacing.nextPublishing(Long.MAX_VALUE, now, false)).isEqualTo(Long.MAX_VALUE);
    assertThat(pacing.nextPublishing(now, now, true)).isEqualTo(now);

    Pacing brisk = new Pacing(() -> now, Duration.ofMillis(100), true);
    brisk.sawRequest();
    assertThat(brisk.nextPublishing(now + 7, now, false)).isEqualTo(now + 7);
  }

  @Test
  void aBacklogPutsOffCommitsAndKeepsTurnsShortAndOnTheBeatUntilItEnds() {
    pacing.sawBacklog();
    now += 249;
    assertThat(pacing.commitDelay(true)).isEmpty();
    assertThat(pacing.nextPublishing(0, now, true)).isEqualTo(100_500);
    assertThat(pacing.publishingTurn(0)).hasMillis(6);
    now++;
    assertThat(pacing.commitDelay(true)).hasValue(100);
    assertThat(pacing.nextPublishing(0, now, true)).isZero();
  }

  @Test
  void requestsInABacklogStillGetTheirCommits() {
    pacing.sawBacklog();
    pacing.sawRequest();
    assertThat(pacing.commitDelay(true)).hasValue(20);
    assertThat(pacing.commitDelay(false)).isEmpty();
  }

  @Test
  void onlyALargeBatchIsASignOfABacklog() {
    pacing.finishedBatch(1000);
    assertThat(pacing.isBehind()).isFalse();
    pacing.finishedBatch(100_000);
    assertThat(pacing.isBehind()).isTrue();
  }

  @Test
  void inADeepBacklogOnlyRequestsThatDoNotWaitHurryCommits() {
    Pacing impatient = new Pacing(() -> now, Duration.ofSeconds(1), false);
    for (int look = 0; look <= 5; look++) {
      now += 100;
      Duration backlog = Duration.ofMillis(100L * look);
      Stream.of(pacing, impatient)
          .forEach(each -> {
            each.sawRequest();
            each.sawUnreadInput(backlog);
          });
      assertThat(pacing.commitDelay(true).isPresent()).isEqualTo(look < 5);
    }
    assertThat(impatient.commitDelay(true)).hasValue(300);
    now += 250;
    assertThat(pacing.commitDelay(true)).hasValue(5);
  }

  @Test
  void inputThatKeepsFallingBehindAndCatchingUpIsNoDeepBacklog() {
    for (int look = 0; look < 20; look++) {
      now += 100;
      pacing.sawRequest();
      pacing.sawUnreadInput(Duration.ofMillis(50));
      assertThat(pacing.commitDelay(true)).hasValue(20);
    }
  }

  @Test
  void theLongerSnapshotsAreOverdueTheMoreTimeTheyGet() {
    pacing.sawBacklog();
    assertThat(pacing.publishingTurn(10_000)).hasMillis(36);
    assertThat(pacing.publishingTurn(3_600_000)).hasMillis(40);
  }
}
