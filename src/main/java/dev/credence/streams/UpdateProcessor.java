package dev.credence.streams;

import dev.credence.engine.Parcel;
import dev.credence.engine.Progress;
import dev.credence.engine.Shard;
import dev.credence.engine.Table;
import dev.credence.kafka.InternalTopic;
import java.time.Duration;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** The {@code update} stage: runs a {@link Shard} over one partition of the keys. */
final class UpdateProcessor implements Processor<Integer, byte[], String, Object> {
  /** The longest turn at answering, so that commits get theirs. */
  private static final Duration SLICE = Duration.ofMillis(10);

  /** The share of the heap that keys waiting to be published may take. */
  private static final double HEAP_SHARE = 0.35;

  private final Wiring wiring;
  private ProcessorContext<String, Object> context;
  private Forwarder forwarder;
  private Shard shard;
  private TaskPosition position;
  private Progress expiryProgress;
  private Progress requestProgress;
  private Alarm publishing;
  private Alarm answering;
  private Pace pace;
  private PublishingTurns turns;

  UpdateProcessor(Wiring wiring) {
    this.wiring = wiring;
  }

  @Override
  public void init(ProcessorContext<String, Object> context) {
    this.context = context;
    long now = context.currentSystemTimeMs();
    long heapBudget = wiring.heapBudget(HEAP_SHARE);
    Table keys = new StoreTable(context.getStateStore(wiring.name(InternalTopic.POSTERIORS)));
    Table queues = new StoreTable(context.getStateStore(wiring.name(InternalTopic.QUEUES)));
    forwarder = new Forwarder(wiring, context);
    shard = new Shard(wiring.settings().rules(), keys, queues, heapBudget, forwarder, now);
    position = new TaskPosition(Stage.UPDATE, context);
    expiryProgress = position.against(wiring.expiryWatch());
    requestProgress =
        BatchInterceptor.isInstalled(context)
            ? position.against(wiring.requestWatch())
            : time -> true;
    pace = new Pace(wiring, context);
    turns = new PublishingTurns(wiring.pressure(), wiring.settings().rules().snapshotInterval());
    publishing = new Alarm(context, this::publish);
    answering = new Alarm(context, this::answer);
    setAlarms(now);
  }

  @Override
  public void process(Record<Integer, byte[]> record) {
    long now = context.currentSystemTimeMs();
    byte[] parcel = record.value();
    if (parcel.length > 0 && Parcel.holdsRejects(parcel)) {
      Parcel.rejects(parcel).forEach(forwarder::reject);
    } else if (parcel.length > 0) {
      shard.accept(parcel, now, requestProgress, Budget.of(SLICE));
    }
    wiring.pressure().finishedParcel(parcel);
    position.advance(record);
    answer(now);
  }

  private void answer(long now) {
    if (shard.hasWaiting()) {
      wiring.pressure().sawRequest(now);
      shard.answerWaiting(now, requestProgress, Budget.of(SLICE));
    }
    finish(now);
  }

  private void publish(long now) {
    shard.publishDue(now, expiryProgress, turns.budget(now));
    turns.ended(shard.nextDue() <= now);
    finish(now);
  }

  private void finish(long now) {
    if (forwarder.takeDecided()) {
      wiring.pressure().sawRequest(now);
      pace.wrote(now);
    } else if (forwarder.takePublished()) {
      pace.wroteNothingUrgent(now);
    }
    setAlarms(now);
  }

  private void setAlarms(long now) {
    publishing.setNoLaterThan(turns.next(shard.nextDue(), now), now);
    if (shard.hasWaiting()) {
      answering.setNoLaterThan(now, now);
    }
    wiring.activity().oldestChanges.put(context.taskId(), shard.oldestChange());
  }

  @Override
  public void close() {
    wiring.activity().oldestChanges.remove(context.taskId());
    if (position != null) {
      position.close();
    }
  }
}
