package dev.credence.streams;

import dev.credence.engine.Envelope;
import dev.credence.engine.Intake;
import dev.credence.engine.Origin;
import dev.credence.engine.Parcel;
import dev.credence.engine.Repeat;
import dev.credence.format.Rejects;
import dev.credence.kafka.InternalTopic;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Reject;
import dev.credence.message.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** The part of the {@code read} stage that is the same for bytes and for typed events. */
final class Reading implements Envelope {
  private final Wiring wiring;
  private final ProcessorContext<Integer, byte[]> context;
  private final Intake intake;
  private final boolean requestsWait;
  private final List<Reject> rejects = new ArrayList<>();
  private ConsumerRecord<byte[], byte[]> record = new ConsumerRecord<>("", 0, 0, null, null);
  private long events;
  private boolean anyRequest;

  Reading(Wiring wiring, ProcessorContext<Integer, byte[]> context) {
    this.wiring = wiring;
    this.context = context;
    requestsWait = BatchInterceptor.isInstalled(context);
    intake = new Intake(wiring.settings().rules());
  }

  /** Returns a record that came on its own as the consumer saw it. */
  ConsumerRecord<byte[], byte[]> asConsumed(
      Record<?, ?> single, byte @Nullable [] key, byte @Nullable [] value) {
    Optional<RecordMetadata> source =
        context.recordMetadata().filter(metadata -> metadata.topic() != null);
    return new ConsumerRecord<>(
        source.map(RecordMetadata::topic).orElse("unknown"),
        source.map(RecordMetadata::partition).orElse(0),
        source.map(RecordMetadata::offset).orElse(0L),
        single.timestamp(),
        TimestampType.CREATE_TIME,
        0,
        0,
        key,
        value,
        single.headers(),
        Optional.empty());
  }

  /** Throws {@link BadInput} for a request whose headers are too large. */
  void add(Event event, ConsumerRecord<byte[], byte[]> from, long now) {
    record = from;
    intake.add(event, this, now);
    anyRequest |= event instanceof Request;
    events++;
  }

  void addAgain(Repeat repeat, long timestamp, long now) {
    intake.addAgain(repeat, timestamp, now);
    events++;
  }

  void reject(BadInput bad, ConsumerRecord<byte[], byte[]> from, byte @Nullable [] value) {
    record = from;
    rejects.add(Rejects.of(bad, origin(), value));
  }

  /** Forwards everything. Nothing may stay on the heap, as Streams can commit after any record. */
  void flush(long now) {
    if (anyRequest && requestsWait) {
      // The answer is then on its way while the requests cross the shuffle.
      wiring.requestWatch().demand(now);
      wiring.pressure().sawRequest(now);
    }
    int partitions = wiring.settings().partitions();
    Parcel.Sink toShards = sink(InternalTopic.DELTAS, now);
    wiring.activity().replacedTimes.add(intake.replacedTimes());
    intake.drain(partitions, toShards, sink(InternalTopic.SIGHTINGS, now));
    Parcel.ofRejects(rejects, partitions, toShards);
    wiring.activity().events.add(events);
    rejects.clear();
    events = 0;
    anyRequest = false;
  }

  private Parcel.Sink sink(InternalTopic topic, long now) {
    return (partition, parcel) ->
        context.forward(new Record<>(partition, parcel, now), wiring.exit(topic));
  }

  @Override
  public long timestamp() {
    return record.timestamp();
  }

  @Override
  public Origin origin() {
    return new Origin(record.topic(), record.partition(), record.offset());
  }

  @Override
  public byte[] baggage() {
    return Baggage.pack(record.headers());
  }
}
