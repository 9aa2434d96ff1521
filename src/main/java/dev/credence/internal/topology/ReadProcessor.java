package dev.credence.internal.topology;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.pacing.Commits;
import dev.credence.internal.reading.Digest;
import dev.credence.internal.reading.KafkaSource;
import dev.credence.internal.reading.Poll;
import dev.credence.internal.reading.TopicReader;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * The service's {@code read} stage: it sends on the events of a poll or, under the test driver, of
 * a single record.
 */
final class ReadProcessor implements Processor<byte[], byte[], Integer, byte[]> {
  private final TopologyContext topology;
  private @Nullable Map<String, TopicReader> readers;
  private ProcessorContext<Integer, byte[]> context;
  private ShuffleWriter writer;
  private Commits commits;

  ReadProcessor(TopologyContext topology) {
    this.topology = topology;
  }

  @Override
  public void init(ProcessorContext<Integer, byte[]> context) {
    this.context = context;
    writer = new ShuffleWriter(topology, context);
    commits = topology.commits(context);
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    long now = context.currentSystemTimeMs();
    Poll poll = Poll.of(record);
    Poll.Read read =
        poll == null ? readAlone(KafkaSource.placed(record, context), now) : poll.take();
    if (poll != null && poll.backlog != null) {
      topology.pacing().sawUnreadInput(poll.backlog);
    }
    if (read != null) {
      topology.activity().read(read.topic(), read.records(), read.used());
      writer.send(read.digest(), now);
    }
    if (poll != null && poll.gap != null) {
      writer.reportLoss(poll.gap, now);
    }

    commits.wrote(true);
  }

  private Poll.Read readAlone(ConsumerRecord<byte[], byte[]> record, long now) {
    readers = readers != null ? readers : TopicReader.forInputs(topology.settings());
    TopicReader reader = requireNonNull(readers.get(record.topic()));
    Digest digest = new Digest(topology.settings().rules());
    reader.read(reader.sourceOf(record), 0, digest, now);
    return new Poll.Read(record.topic(), 1, digest, reader::hasUsed);
  }
}
