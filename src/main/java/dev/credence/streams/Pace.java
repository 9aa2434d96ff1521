package dev.credence.streams;

import org.apache.kafka.streams.processor.api.ProcessorContext;

/**
 * Decides when a task commits. A commit costs several round trips and an fsync, and a decision
 * waits for one at each hop. So while requests are coming it commits at once, while they are not it
 * commits soon, and in a backlog it leaves it to the long {@code commit.interval.ms}.
 */
final class Pace {
  private static final long USUAL_DELAY_MILLIS = 100;

  private final Activity activity;
  private final ProcessorContext<?, ?> context;
  private final Alarm alarm;

  /** A user's application keeps its own pace. */
  private final boolean ours;

  Pace(Wiring wiring, ProcessorContext<?, ?> context) {
    this.activity = wiring.activity();
    this.context = context;
    alarm = new Alarm(context, now -> context.commit());
    ours = BatchInterceptor.isInstalled(context);
  }

  /** Notes that the open transaction has something that others are waiting to see. */
  void wrote(long now) {
    if (ours && activity.isDeciding(now) && !activity.isBehind(now)) {
      context.commit();
    } else {
      wroteNothingUrgent(now);
    }
  }

  /** Notes that the open transaction has output, but none that a decision depends on. */
  void wroteNothingUrgent(long now) {
    if (ours && !activity.isBehind(now)) {
      alarm.setNoLaterThan(now + USUAL_DELAY_MILLIS, now);
    }
  }
}
