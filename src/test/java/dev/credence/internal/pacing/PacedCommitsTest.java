package dev.credence.internal.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PacedCommitsTest {
  private long now = 1000;
  private final Pacing pacing = new Pacing(() -> now, Duration.ofSeconds(1), false);
  private final MockProcessorContext<Void, Void> context = new MockProcessorContext<>();
  private final Commits commits = Commits.paced(pacing, context);

  @BeforeEach
  @AfterEach
  void commit() {
    NextCommit.ofThisThread().clear();
  }

  @Test
  void whileACommitIsDueATaskPublishesOnceInEachTransaction() {
    commits.wrote(false);
    assertThat(commits.claimTurn()).isTrue();
    assertThat(commits.claimTurn()).isTrue();
    now += 100;
    assertThat(commits.claimTurn()).isFalse();

    commit();
    commits.wrote(false);
    now += 100;
    assertThat(commits.claimTurn()).isTrue();
    assertThat(commits.claimTurn()).isFalse();
  }

  @Test
  void aTaskThatWaitsAsksForTheCommitOfOneThatHasGone() {
    Commits.paced(pacing, new MockProcessorContext<>()).wrote(false);
    assertThat(commits.claimTurn()).isTrue();
    now += 1000;
    assertThat(commits.claimTurn()).isFalse();

    context.scheduledPunctuators().getLast().getPunctuator().punctuate(now);
    assertThat(context.committed()).isTrue();
    assertThat(commits.claimTurn()).isTrue();
  }
}
