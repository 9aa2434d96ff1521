package dev.credence.streams;

import dev.credence.engine.Attributor;
import dev.credence.engine.Parcel;
import dev.credence.engine.Progress;
import dev.credence.engine.Table;
import dev.credence.format.Rejects;
import dev.credence.kafka.InternalTopic;
import dev.credence.message.Reject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** The {@code attribute} stage: runs an {@link Attributor} over one partition of the trial ids. */
final class AttributeProcessor implements Processor<Integer, byte[], Integer, byte[]> {
  private static final Duration SLICE = Duration.ofMillis(20);
  private static final long RETRY_MILLIS = 50;

  /** The share of the heap at which the index of ids stops growing. */
  private static final double HEAP_SHARE = 0.12;

  private final Wiring wiring;
  private final List<Reject> rejects = new ArrayList<>();
  private ProcessorContext<Integer, byte[]> context;
  private Attributor attributor;
  private TaskPosition position;
  private Progress progress;
  private Alarm expiry;
  private Pace pace;

  AttributeProcessor(Wiring wiring) {
    this.wiring = wiring;
  }

  @Override
  public void init(ProcessorContext<Integer, byte[]> context) {
    this.context = context;
    Table trials = new StoreTable(context.getStateStore(wiring.name(InternalTopic.TRIALS)));
    attributor =
        new Attributor(
            wiring.settings().rules(),
            trials,
            wiring.heapBudget(HEAP_SHARE),
            refusal -> rejects.add(Rejects.of(refusal)),
            context.currentSystemTimeMs());
    position = new TaskPosition(Stage.ATTRIBUTE, context);
    progress = position.against(wiring.expiryWatch());
    pace = new Pace(wiring, context);
    expiry = new Alarm(context, this::expire);
    finish(context.currentSystemTimeMs());
  }

  @Override
  public void process(Record<Integer, byte[]> record) {
    if (record.value().length > 0) {
      long now = context.currentSystemTimeMs();
      attributor.accept(record.value(), now, wiring.settings().partitions(), sink(now));
      // A turn for each parcel, so that expiry keeps up at any load.
      attributor.expire(now, progress, Budget.of(SLICE));
      wiring.pressure().finishedParcel(record.value());
      finish(now);
    }
    position.advance(record);
    pace.wrote(context.currentSystemTimeMs());
  }

  private void expire(long now) {
    attributor.expire(now, progress, Budget.of(SLICE));
    finish(now);
  }

  private void finish(long now) {
    Parcel.ofRejects(rejects, wiring.settings().partitions(), sink(now));
    rejects.clear();
    wiring.activity().pendingTrials.put(context.taskId(), attributor.pending());
    expiry.setNoLaterThan(Math.max(attributor.nextExpiry(), now + RETRY_MILLIS), now);
  }

  private Parcel.Sink sink(long now) {
    return (partition, parcel) -> context.forward(new Record<>(partition, parcel, now));
  }

  @Override
  public void close() {
    wiring.activity().pendingTrials.remove(context.taskId());
    if (position != null) {
      position.close();
    }
  }
}
