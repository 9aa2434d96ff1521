package dev.credence.internal.topology;

import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.progress.Stage;
import dev.credence.message.Reject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/**
 * The rejects of the {@code read} or the {@code attribute} stage. The service writes them straight
 * to their topic, so that a flood of bad input is not queued ahead of counts and requests. A user's
 * application has one stream of rejects, so there they pass through the shuffle to reach it.
 */
final class EarlyRejects {
  private final TopologyContext topology;
  private final ProcessorContext<Integer, byte[]> context;
  private final String sink;
  private final List<Reject> gathered = new ArrayList<>();

  EarlyRejects(Stage stage, TopologyContext topology, ProcessorContext<Integer, byte[]> context) {
    this.topology = topology;
    this.context = context;
    sink = sinkOf(stage);
  }

  /** Returns the name of the service's node that writes a stage's rejects. */
  static String sinkOf(Stage stage) {
    return "write-" + stage.name().toLowerCase(Locale.ROOT) + "-rejects";
  }

  void add(Reject reject) {
    gathered.add(reject);
  }

  void flush(ShuffleBatch.Sink shards, long now) {
    if (topology.hosted()) {
      ShuffleBatch.REJECTS.send(gathered, topology.settings().partitions(), shards);
    } else {
      for (Reject reject : gathered) {
        topology.activity().rejects(reject.reason()).increment();
        context.forward(new Record<Integer, byte[]>(null, JsonOutput.encode(reject), now), sink);
      }
    }
    gathered.clear();
  }
}
