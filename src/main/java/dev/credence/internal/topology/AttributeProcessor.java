package dev.credence.internal.topology;

import dev.credence.internal.attribution.Attributor;
import dev.credence.internal.cluster.InternalTopic;
import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.pacing.Commits;
import dev.credence.internal.pacing.OneShotTimer;
import dev.credence.internal.progress.InputProgress;
import dev.credence.internal.progress.Stage;
import dev.credence.internal.reading.PollBatches;
import dev.credence.internal.storage.Table;
import dev.credence.internal.stores.StoreTable;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** The {@code attribute} stage: runs an {@link Attributor} over one partition of the trial ids. */
final class AttributeProcessor implements Processor<Integer, byte[], Integer, byte[]> {
  /** The name of the node that writes this stage's deltas to the shuffle. */
  static final String SINK = "attributed";

  private static final Duration SLICE = Duration.ofMillis(20);
  private static final long RETRY_MILLIS = 50;

  /** The share of the heap at which the index of ids stops growing. */
  private static final double HEAP_SHARE = 0.12;

  private final TopologyContext topology;
  private EarlyRejects rejects;
  private ProcessorContext<Integer, byte[]> context;
  private Attributor attributor;
  private InputProgress.Task progress;
  private OneShotTimer expiry;
  private Commits commits;
  private Function<Duration, BooleanSupplier> budgets;

  AttributeProcessor(TopologyContext topology) {
    this.topology = topology;
  }

  @Override
  public void init(ProcessorContext<Integer, byte[]> context) {
    topology.checkHost(context);
    this.context = context;
    rejects = new EarlyRejects(Stage.ATTRIBUTE, topology, context);
    Table trials = new StoreTable(context.getStateStore(topology.name(InternalTopic.TRIALS)));
    attributor =
        new Attributor(
            topology.settings().rules(),
            trials,
            topology.heapBudget(HEAP_SHARE),
            rejects::add,
            context.currentSystemTimeMs());
    progress = topology.join(Stage.ATTRIBUTE, context);
    commits = topology.commits(context);
    budgets = topology.budgets();
    expiry = new OneShotTimer(context, this::expire);
    finish(context.currentSystemTimeMs());
  }

  @Override
  public void process(Record<Integer, byte[]> record) {
    if (record.value().length > 0) {
      long now = context.currentSystemTimeMs();
      attributor.accept(
          record.key(), record.value(), now, topology.settings().partitions(), sink(now));
      // Expiry gets a turn for each batch, so that it keeps up at any load.
      attributor.expire(now, progress.forExpiry(), budgets.apply(SLICE));
      topology.pacing().finishedBatch(record.value().length);
      finish(now);
    }
    progress.readTo(PollBatches.offsetAfter(record, context));
    commits.wrote(true);
  }

  private void expire(long now) {
    attributor.expire(now, progress.forExpiry(), budgets.apply(SLICE));
    finish(now);
  }

  private void finish(long now) {
    rejects.flush(sink(now), now);
    topology.activity().pendingTrials.put(context.taskId(), attributor.pending());
    expiry.setNoLaterThan(Math.max(attributor.nextExpiry(), now + RETRY_MILLIS), now);
  }

  private ShuffleBatch.Sink sink(long now) {
    return (partition, batch) ->
        context.forward(new Record<>(partition, batch, now), topology.name(SINK));
  }

  @Override
  public void close() {
    topology.activity().pendingTrials.remove(context.taskId());
    if (progress != null) {
      progress.close();
    }
  }
}
