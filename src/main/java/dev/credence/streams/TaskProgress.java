package dev.credence.streams;

import dev.credence.engine.Progress;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * One task's view of the {@link InputWatch}: it knows its own position sooner than a commit shows
 * it.
 */
final class TaskProgress implements Progress, AutoCloseable {
  private final InputWatch watch;
  private final InputWatch.Stage stage;
  private final ProcessorContext<?, ?> context;
  private long position;

  /** It keeps to one mark until it passes it, as newer ones could stay ahead for ever. */
  private InputWatch.@Nullable Mark awaited;

  private long reached;
  private boolean closed;

  TaskProgress(InputWatch watch, InputWatch.Stage stage, ProcessorContext<?, ?> context) {
    this.watch = watch;
    this.stage = stage;
    this.context = context;
    watch.join(context.appConfigs());
  }

  /** Notes that the current record has been dealt with. A stand-in takes up no offset. */
  void advance(Record<?, ?> record) {
    int size = BatchInterceptor.Batch.of(record) == null ? 1 : 0;
    context.recordMetadata().ifPresent(place -> position = place.offset() + size);
  }

  @Override
  public boolean reached(long time) {
    while (time > reached) {
      InputWatch.Mark mark = awaited != null ? awaited : watch.latest(stage);
      if (mark == null || mark.time() <= reached || !hasRead(mark)) {
        awaited = mark != null && mark.time() > reached ? mark : null;
        watch.demand(time);
        return false;
      }
      reached = mark.time();
      awaited = null;
    }
    return true;
  }

  private boolean hasRead(InputWatch.Mark mark) {
    return mark.unread().entrySet().stream()
        .filter(end -> end.getKey().partition() == context.taskId().partition())
        .allMatch(end -> position >= end.getValue());
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      watch.leave();
    }
  }
}
