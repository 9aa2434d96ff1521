package dev.credence.streams;

import dev.credence.engine.Progress;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** How far one task has read its shuffle. It knows that sooner than a commit shows it. */
final class TaskPosition implements AutoCloseable {
  private final Stage stage;
  private final ProcessorContext<?, ?> context;
  private final List<InputWatch> joined = new ArrayList<>();
  private long position;

  TaskPosition(Stage stage, ProcessorContext<?, ?> context) {
    this.stage = stage;
    this.context = context;
  }

  /** Notes that the current record has been dealt with. A stand-in takes up no offset. */
  void advance(Record<?, ?> record) {
    int size = BatchInterceptor.Batch.of(record) == null ? 1 : 0;
    context.recordMetadata().ifPresent(place -> position = place.offset() + size);
  }

  /** Returns the task's progress past the marks of a watch. */
  Progress against(InputWatch watch) {
    watch.join(context.appConfigs());
    joined.add(watch);
    return new Progress() {
      /** It keeps to one mark until it passes it, as newer ones could stay ahead for ever. */
      private Marks.@Nullable Mark awaited;

      private long reached;

      @Override
      public boolean reached(long time) {
        while (time > reached) {
          if (awaited == null) {
            awaited = watch.marks().firstSince(stage, time);
          }
          if (awaited == null || !hasRead(awaited, watch.marks())) {
            watch.demand(time);
            return false;
          }
          reached = awaited.time();
          awaited = null;
        }
        return true;
      }
    };
  }

  private boolean hasRead(Marks.Mark mark, Marks marks) {
    return mark.ends().entrySet().stream()
        .filter(end -> end.getKey().partition() == context.taskId().partition())
        .allMatch(end -> Math.max(position, marks.readTo(end.getKey())) >= end.getValue());
  }

  @Override
  public void close() {
    joined.forEach(InputWatch::leave);
    joined.clear();
  }
}
