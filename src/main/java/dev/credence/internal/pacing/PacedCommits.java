package dev.credence.internal.pacing;

import org.apache.kafka.streams.processor.api.ProcessorContext;

/** Sets one task's timers for the commits that {@link Pacing} calls for. */
final class PacedCommits implements Commits {

  private static final long LOOK_AGAIN_MILLIS = 50;

  private final Pacing pacing;
  private final ProcessorContext<?, ?> context;
  private final OneShotTimer commit;
  private final OneShotTimer backlogEnd;

  PacedCommits(Pacing pacing, ProcessorContext<?, ?> context) {
    this.pacing = pacing;
    this.context = context;
    commit = new OneShotTimer(context, streamsTime -> commitIfDue());
    backlogEnd = new OneShotTimer(context, streamsTime -> commitIfCaughtUp());
  }

  @Override
  public void wrote(boolean urgent) {
    pacing.commitDelay(urgent).ifPresentOrElse(this::commitWithin, this::lookAgainSoon);
  }

  private void commitIfCaughtUp() {
    if (pacing.isBehind()) {
      lookAgainSoon();
    } else {
      commitWithin(0);
    }
  }

  private void lookAgainSoon() {
    long now = pacing.now();
    backlogEnd.setNoLaterThan(now + LOOK_AGAIN_MILLIS, now);
  }

  private void commitWithin(long millis) {
    long now = pacing.now();
    commit.setNoLaterThan(NextCommit.ofThisThread().bringForwardTo(now + millis), now);
  }

  private void commitIfDue() {
    long now = pacing.now();
    NextCommit next = NextCommit.ofThisThread();
    if (next.claim(now)) {
      context.commit();
    } else {
      commit.setNoLaterThan(next.due(), now);
    }
  }
}
