package dev.credence.internal.topology;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import dev.credence.internal.ingest.PendingRequest;
import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.state.Shard;
import dev.credence.message.BadInput;
import dev.credence.message.Decision;
import dev.credence.message.Reject;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.streams.processor.api.ProcessorContext;

/**
 * Answers requests that do not wait in the {@code read} stage, where their shard is on this
 * instance. The decision then commits with the request's offset, which saves one transaction of
 * two.
 */
final class EarlyDecisions {
  static final String SINK = "write-read-decisions";

  /** Past this, the rest of a flood of requests is shuffled, since the shards can store them. */
  private static final Duration SLICE = Duration.ofMillis(50);

  private record Answer(PendingRequest to, Decision decision) {}

  private final TopologyContext topology;
  private final ProcessorContext<String, Decision> context;
  private final Consumer<Reject> rejects;

  @SuppressWarnings("unchecked") // The stage's other children take other types.
  EarlyDecisions(
      TopologyContext topology, ProcessorContext<?, ?> context, Consumer<Reject> rejects) {
    this.topology = topology;
    this.context = (ProcessorContext<String, Decision>) context;
    this.rejects = rejects;
  }

  /** Takes the requests that it answers out of the list. */
  void answer(List<PendingRequest> requests, long now) {
    BooleanSupplier budget = topology.budgets().apply(SLICE);
    int partitions = topology.settings().partitions();
    Map<Integer, Queue<PendingRequest>> byShard =
        requests.stream()
            .collect(
                groupingBy(
                    pending -> ShuffleBatch.partitionOf(pending.request().key(), partitions),
                    toCollection(ArrayDeque::new)));
    requests.clear();
    List<Answer> answers = new ArrayList<>();
    byShard.forEach((partition, asked) -> {
      SharedShard near = topology.shards().get(partition);
      if (near != null && budget.getAsBoolean()) {
        near.visit(shard -> {
          while (!asked.isEmpty() && budget.getAsBoolean()) {
            answer(asked.remove(), shard, now, answers);
          }
        });
      }
      requests.addAll(asked);
    });
    // Sending can block, so it is done while no shard is held.
    answers.forEach(answer ->
        context.forward(
            OutputForwarder.recordOf(
                answer.decision, answer.to.headers(), topology.activity(), now),
            SINK));
  }

  private void answer(PendingRequest pending, Shard shard, long now, List<Answer> answers) {
    try {
      answers.add(new Answer(pending, shard.decide(pending.request(), now)));
    } catch (BadInput bad) {
      rejects.accept(pending.rejectedFor(bad));
    }
  }
}
