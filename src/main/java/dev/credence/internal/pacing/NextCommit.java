package dev.credence.internal.pacing;

/**
 * When a thread commits next. All of a thread's tasks share one transaction.
 *
 * <p>A commit that is due waits until the thread has worked through what it polled. Where commits
 * are slow, it would otherwise do a few records between each two, and fall ever further behind.
 */
public final class NextCommit {
  private static final long NEVER = Long.MAX_VALUE;
  private static final long LONGEST_WAIT_MILLIS = 250;
  private static final ThreadLocal<NextCommit> OWN = ThreadLocal.withInitial(NextCommit::new);

  private long due = NEVER;

  /** Whether the commit is due, and waits for the next poll. */
  private boolean isWanted;

  /** Whether that poll has come. */
  private boolean hasPolled;

  private long commits;

  NextCommit() {}

  public static NextCommit ofThisThread() {
    return OWN.get();
  }

  /** Returns when the commit is due now. */
  long bringForwardTo(long time) {
    due = Math.min(due, time);
    return due;
  }

  long due() {
    return due;
  }

  /** Returns a number that is new after each commit. */
  long transaction() {
    return commits;
  }

  /**
   * Notes that the thread is about to poll, and so has nothing left to do. Returns true if the poll
   * should bring nothing, since a commit has been waiting for this moment.
   */
  public boolean claimPoll() {
    hasPolled |= isWanted;
    boolean takes = isWanted;
    isWanted = false;
    return takes;
  }

  /** Notes that no commit is due. Streams also commits by itself, at the commit interval. */
  public void clear() {
    commits++;
    due = NEVER;
    isWanted = false;
    hasPolled = false;
  }

  /** Returns true if the thread should commit now, after which no commit is due. */
  boolean claim(long now) {
    if (due > now) {
      return false;
    }
    boolean goes = hasPolled || now - due >= LONGEST_WAIT_MILLIS;
    isWanted = !goes;
    if (goes) {
      clear();
    }
    return goes;
  }
}
