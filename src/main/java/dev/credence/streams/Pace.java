package dev.credence.streams;

import org.apache.kafka.streams.processor.api.ProcessorContext;

/**
 * Decides when a thread commits. A commit costs several round trips and an fsync, and a decision
 * waits for one at each hop. So while requests are coming it commits very soon, while they are not
 * it commits soon, and in a backlog with no requests it leaves it to the long {@code
 * commit.interval.ms}, until the backlog ends.
 */
final class Pace {
  private static final long NEVER = Long.MAX_VALUE;

  /** Not zero: Streams would then commit after each record, and fall behind. */
  private static final long DECIDING_DELAY_MILLIS = 5;

  private static final long BUSY_DECIDING_DELAY_MILLIS = 20;
  private static final long USUAL_DELAY_MILLIS = 100;
  private static final long LOOK_AGAIN_MILLIS = 50;

  /** When the thread's next commit is due. All of a thread's tasks share one transaction. */
  private static final ThreadLocal<long[]> DUE = ThreadLocal.withInitial(() -> new long[] {NEVER});

  private final Pressure pressure;
  private final ProcessorContext<?, ?> context;
  private final Alarm alarm;
  private final Alarm backlogEnd;

  /** A user's application keeps its own pace. */
  private final boolean ours;

  Pace(Wiring wiring, ProcessorContext<?, ?> context) {
    this.pressure = wiring.pressure();
    this.context = context;
    alarm = new Alarm(context, this::commitIfDue);
    backlogEnd = new Alarm(context, this::commitIfCaughtUp);
    ours = BatchInterceptor.isInstalled(context);
  }

  /** Notes that the open transaction has something that a decision may be waiting for. */
  void wrote(long now) {
    if (pressure.isDeciding(now)) {
      commitBy(
          now + (pressure.isBehind(now) ? BUSY_DECIDING_DELAY_MILLIS : DECIDING_DELAY_MILLIS), now);
    } else {
      wroteNothingUrgent(now);
    }
  }

  /** Notes that the open transaction has output, but none that a decision depends on. */
  void wroteNothingUrgent(long now) {
    if (!pressure.isBehind(now)) {
      commitBy(now + USUAL_DELAY_MILLIS, now);
    } else if (ours) {
      backlogEnd.setNoLaterThan(now + LOOK_AGAIN_MILLIS, now);
    }
  }

  private void commitIfCaughtUp(long now) {
    if (pressure.isBehind(now)) {
      backlogEnd.setNoLaterThan(now + LOOK_AGAIN_MILLIS, now);
    } else {
      commitBy(now, now);
    }
  }

  private void commitBy(long time, long now) {
    if (ours) {
      long[] due = DUE.get();
      due[0] = Math.min(due[0], time);
      alarm.setNoLaterThan(due[0], now);
    }
  }

  private void commitIfDue(long now) {
    long[] due = DUE.get();
    if (due[0] <= now) {
      due[0] = NEVER;
      context.commit();
    } else {
      alarm.setNoLaterThan(due[0], now);
    }
  }
}
