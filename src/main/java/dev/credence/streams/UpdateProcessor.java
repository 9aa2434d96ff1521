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
  /** Publishing works in slices, so that commits and requests get their turns. */
  private static final Duration SLICE = Duration.ofMillis(10);

  // During a backlog most snapshots would be outdated within moments, so they get a small share of
  // the time. A few keys are still published on schedule, and many coalesce for longer.
  private static final Duration SLICE_WHEN_BEHIND = Duration.ofMillis(2);
  private static final long PAUSE_WHEN_BEHIND_MILLIS = 100;

  /** The share of the heap that keys waiting to be published may take. */
  private static final double HEAP_SHARE = 0.35;

  private final Wiring wiring;
  private ProcessorContext<String, Object> context;
  private Forwarder forwarder;
  private Shard shard;
  private TaskProgress progress;
  private TaskProgress requestProgress;
  private Progress progressForRequests;
  private Alarm publishing;
  private Alarm answering;
  private Pace pace;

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
    progress = new TaskProgress(wiring.expiryWatch(), InputWatch.Stage.UPDATE, context);
    requestProgress = new TaskProgress(wiring.requestWatch(), InputWatch.Stage.UPDATE, context);
    progressForRequests = BatchInterceptor.isInstalled(context) ? requestProgress : time -> true;
    pace = new Pace(wiring, context);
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
      shard.accept(parcel, now, progressForRequests, Budget.of(SLICE));
    }
    progress.advance(record);
    requestProgress.advance(record);
    answer(now);
  }

  private void answer(long now) {
    if (shard.hasWaiting()) {
      wiring.activity().sawRequest(now);
      shard.answerWaiting(now, progressForRequests, Budget.of(SLICE));
    }
    finish(now);
  }

  private void publish(long now) {
    shard.publishDue(
        now, progress, Budget.of(wiring.activity().isBehind(now) ? SLICE_WHEN_BEHIND : SLICE));
    finish(now);
  }

  private void finish(long now) {
    if (forwarder.takeDecided()) {
      wiring.activity().sawRequest(now);
      pace.wrote(now);
    } else if (forwarder.takePublished()) {
      pace.wroteNothingUrgent(now);
    }
    setAlarms(now);
  }

  private void setAlarms(long now) {
    publishing.setNoLaterThan(
        Math.max(
            shard.nextDue(),
            now + (wiring.activity().isBehind(now) ? PAUSE_WHEN_BEHIND_MILLIS : 0)),
        now);
    if (shard.hasWaiting()) {
      answering.setNoLaterThan(now, now);
    }
    wiring.activity().oldestChanges.put(context.taskId(), shard.oldestChange());
  }

  @Override
  public void close() {
    wiring.activity().oldestChanges.remove(context.taskId());
    if (progress != null) {
      progress.close();
      requestProgress.close();
    }
  }
}
