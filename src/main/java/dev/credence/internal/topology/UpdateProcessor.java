package dev.credence.internal.topology;

import dev.credence.internal.cluster.InternalTopic;
import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.pacing.Commits;
import dev.credence.internal.pacing.OneShotTimer;
import dev.credence.internal.progress.InputProgress;
import dev.credence.internal.progress.RequestClock;
import dev.credence.internal.progress.Stage;
import dev.credence.internal.reading.PollBatches;
import dev.credence.internal.state.Shard;
import dev.credence.internal.storage.Table;
import dev.credence.internal.stores.StoreTable;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** The {@code update} stage: runs a {@link Shard} over one partition of the keys. */
final class UpdateProcessor implements Processor<Integer, byte[], String, Object> {
  /** The name of the node that takes what this shard sends to the shards. */
  static final String TO_SHARDS = "to-shards";

  /** A task answers requests for at most this long at a time, so that commits are not held up. */
  private static final Duration SLICE = Duration.ofMillis(50);

  /** Alerts that are waiting for the input look this often whether it has been read. */
  private static final long ALERTS_LOOK_MILLIS = 25;

  /**
   * Snapshots that are this late wait for the regular commit, since more commits would make the
   * rest later still.
   */
  private static final long FAR_BEHIND_MILLIS = 2000;

  /** The share of the heap that keys waiting to be published may take. */
  private static final double HEAP_SHARE = 0.35;

  private final TopologyContext topology;
  private ProcessorContext<String, Object> context;
  private OutputForwarder forwarder;
  private Shard shard;
  private SharedShard shared;
  private InputProgress.Task progress;
  private OneShotTimer publishing;
  private OneShotTimer answering;
  private Commits commits;
  private Function<Duration, BooleanSupplier> budgets;
  private boolean publishingLeft;
  private boolean isFarBehind;

  UpdateProcessor(TopologyContext topology) {
    this.topology = topology;
  }

  @Override
  public void init(ProcessorContext<String, Object> context) {
    topology.checkHost(context);
    this.context = context;
    long now = context.currentSystemTimeMs();
    long heapBudget = topology.heapBudget(HEAP_SHARE);
    Table keys = new StoreTable(context.getStateStore(topology.name(InternalTopic.POSTERIORS)));
    Table queues = new StoreTable(context.getStateStore(topology.name(InternalTopic.QUEUES)));
    forwarder = new OutputForwarder(topology, context);
    shard =
        new Shard(
            topology.settings().rules(),
            new Shard.Place(
                context.taskId().partition(), topology.settings().partitions(), forwarder),
            keys,
            queues,
            heapBudget,
            forwarder,
            now);
    shard.storedRequestsWereSentBy(RequestClock.now());
    progress = topology.join(Stage.UPDATE, context);
    commits = topology.commits(context);
    budgets = topology.budgets();
    publishing = new OneShotTimer(context, time -> shared.own(() -> publish(time)));
    answering = new OneShotTimer(context, time -> shared.own(() -> answer(time)));
    setTimers(now);
    shared = new SharedShard(shard);
    topology.shards().put(context.taskId().partition(), shared);
  }

  @Override
  public void process(Record<Integer, byte[]> record) {
    shared.own(() -> accept(record));
  }

  private void accept(Record<Integer, byte[]> record) {
    long now = context.currentSystemTimeMs();
    byte[] batch = record.value();
    if (batch.length > 0) {
      Header readAt = record.headers().lastHeader(ShuffleWriter.READ_AT_HEADER);
      long sentBy =
          readAt == null ? RequestClock.now() : RequestClock.noEarlierThan(readAt.value());
      shard.accept(batch, now, sentBy, progress.forRequests(), budgets.apply(SLICE));
    }
    // A lesson can be large with no backlog behind it.
    topology
        .pacing()
        .finishedBatch(
            batch.length == 0 || ShuffleBatch.LESSONS.isKindOf(batch) ? 0 : batch.length);
    progress.readTo(PollBatches.offsetAfter(record, context));
    answer(now);
  }

  private void answer(long now) {
    if (shard.hasWaiting()) {
      topology.pacing().sawRequest();
      shard.answerWaiting(now, progress.forRequests(), budgets.apply(SLICE));
    }
    finish(now);
  }

  private void publish(long now) {
    if (!commits.claimTurn()) {
      publishing.setNoLaterThan(now, now);
      return;
    }
    long overdue =
        now
            - Math.min(now, shard.oldestChange())
            - topology.settings().rules().snapshotInterval().toMillis();
    shard.publishDue(
        now,
        progress.forExpiry(),
        progress.forAlerts(),
        budgets.apply(topology.pacing().publishingTurn(overdue)));
    publishingLeft = shard.nextDue() <= now;
    isFarBehind = publishingLeft && overdue > FAR_BEHIND_MILLIS;
    finish(now);
  }

  private void finish(long now) {
    if (forwarder.takeDecided()) {
      topology.pacing().sawRequest();
      commits.wrote(true);
    } else if (!isFarBehind && forwarder.takePublished()) {
      commits.wrote(false);
    }
    setTimers(now);
  }

  private void setTimers(long now) {
    publishing.setNoLaterThan(
        topology.pacing().nextPublishing(shard.nextDue(), now, publishingLeft), now);
    if (shard.alertsWaitingSince() < Long.MAX_VALUE) {
      long look =
          Math.max(
              shard.alertsWaitingSince() + InputProgress.PRODUCERS_SKEW_MILLIS,
              now + ALERTS_LOOK_MILLIS);
      publishing.setNoLaterThan(topology.pacing().nextPublishing(look, now, false), now);
    }
    if (shard.hasWaiting()) {
      answering.setNoLaterThan(now, now);
    }
    topology.activity().oldestChanges.put(context.taskId(), shard.oldestChange());
  }

  @Override
  public void close() {
    topology.activity().oldestChanges.remove(context.taskId());
    if (shared != null) {
      shared.close();
      // Another thread may have taken the partition over already.
      topology.shards().remove(context.taskId().partition(), shared);
    }
    if (progress != null) {
      progress.close();
    }
  }
}
