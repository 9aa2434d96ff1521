package dev.credence.internal.pacing;

import org.apache.kafka.streams.processor.api.ProcessorContext;

/** Sets one task's timers for the commits that {@link Pacing} calls for. */
final class PacedCommits implements Commits {

  private static final long LOOK_AGAIN_MILLIS = 50;

  private final Pacing pacing;
  private final ProcessorContext<?, ?> context;
  private final OneShotTimer commit;
  private final OneShotTimer backlogEnd;

  /** The transaction in which the task last published. */
  private long lastTurn = -1;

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

  /** A task gets one turn in each transaction, and more only while no commit is due. */
  @Override
  public boolean claimTurn() {
    NextCommit next = NextCommit.ofThisThread();
    long now = pacing.now();
    if (next.transaction() == lastTurn && next.due() <= now) {
      // The task that asked for the commit may have gone.
      commit.setNoLaterThan(now, now);
      return false;
    }
    lastTurn = next.transaction();
    return true;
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
