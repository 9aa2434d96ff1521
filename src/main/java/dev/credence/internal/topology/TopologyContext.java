package dev.credence.internal.topology;

import dev.credence.internal.cluster.InternalTopic;
import dev.credence.internal.pacing.Commits;
import dev.credence.internal.pacing.Pacing;
import dev.credence.internal.pacing.TimeBudget;
import dev.credence.internal.progress.InputProgress;
import dev.credence.internal.progress.Stage;
import dev.credence.internal.publish.RankIndex;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.jspecify.annotations.Nullable;

/**
 * What the processors of one topology share.
 *
 * @param hosted whether the topology is part of a user's application, and not the service
 * @param shards the shards that are running here, by partition
 */
record TopologyContext(
    Configuration settings,
    boolean hosted,
    InputProgress progress,
    Pacing pacing,
    Activity activity,
    Map<Integer, SharedShard> shards) {
  TopologyContext(Configuration settings, boolean hosted, InputProgress progress) {
    this(
        settings,
        hosted,
        progress,
        new Pacing(
            System::currentTimeMillis,
            settings.rules().snapshotInterval(),
            settings.requestsWait()),
        new Activity(settings.inputs()),
        new ConcurrentHashMap<>());
  }

  /**
   * Returns what starts every node's and store's name. An application may hold several Credences.
   */
  static String prefix(Configuration settings, boolean hosted) {
    return hosted ? settings.name() + "-" : "";
  }

  String prefix() {
    return prefix(settings, hosted);
  }

  /** Every stage calls this, because an instance may be given the tasks of only one. */
  void checkHost(ProcessorContext<?, ?> context) {
    if (hosted) {
      Host.check(context.appConfigs());
    }
  }

  /** Starts to follow how far the input has reached a task. */
  InputProgress.Task join(Stage stage, ProcessorContext<?, ?> context) {
    return (Host.isTestDriver() ? InputProgress.immediate() : progress)
        .join(stage, context.taskId().partition(), context.appConfigs());
  }

  /**
   * Returns what limits a turn of background work. The test driver gives only one turn for each
   * step of its clock, so there a turn lasts until the work is done.
   */
  Function<Duration, BooleanSupplier> budgets() {
    return Host.isTestDriver() ? time -> () -> true : TimeBudget::of;
  }

  Commits commits(ProcessorContext<?, ?> context) {
    return hosted || Host.isTestDriver() ? Commits.LEFT_TO_HOST : Commits.paced(pacing, context);
  }

  /** Returns the index of a shard that is running here. */
  @Nullable RankIndex ranking(int partition) {
    SharedShard shard = shards.get(partition);
    return shard == null ? null : shard.ranking();
  }

  /** Returns one partition's part of a share of the heap, in bytes. */
  long heapBudget(double share) {
    return (long) (share * Runtime.getRuntime().maxMemory() / settings.partitions());
  }

  String name(String node) {
    return prefix() + node;
  }

  String name(InternalTopic topic) {
    return name(topic.label());
  }

  Named named(String node) {
    return Named.as(name(node));
  }

  /** Returns the name that Streams gives the first node of a shuffle. */
  String exit(InternalTopic topic) {
    return name(topic) + "-repartition-filter";
  }

  String exit(Topic topic) {
    return name("to-" + topic.label());
  }
}
