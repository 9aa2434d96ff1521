package dev.credence.internal.pacing;

import java.time.Duration;
import java.util.function.LongConsumer;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.jspecify.annotations.Nullable;

/** A punctuation that fires once. A repeating one would make an idle task commit for ever. */
public final class OneShotTimer {
  private static final long NEVER = Long.MAX_VALUE;

  private final ProcessorContext<?, ?> context;
  private final LongConsumer action;
  private @Nullable Cancellable scheduled;
  private long time = NEVER;

  public OneShotTimer(ProcessorContext<?, ?> context, LongConsumer action) {
    this.context = context;
    this.action = action;
  }

  public void setNoLaterThan(long wanted, long now) {
    if (wanted < time) {
      cancel();
      time = wanted;
      scheduled =
          context.schedule(
              Duration.ofMillis(Math.max(1, wanted - now)),
              PunctuationType.WALL_CLOCK_TIME,
              this::fire);
    }
  }

  private void fire(long now) {
    cancel();
    action.accept(now);
  }

  private void cancel() {
    time = NEVER;
    if (scheduled != null) {
      scheduled.cancel();
    }
  }
}
