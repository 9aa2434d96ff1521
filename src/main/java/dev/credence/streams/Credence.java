package dev.credence.streams;

import dev.credence.config.Settings;
import dev.credence.config.Topic;
import dev.credence.kafka.CredenceSerdes;
import dev.credence.kafka.InternalTopic;
import dev.credence.message.Alert;
import dev.credence.message.Decision;
import dev.credence.message.Event;
import dev.credence.message.Reject;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/**
 * Credence as part of a Kafka Streams topology.
 *
 * <pre>{@code
 * KStream<String, Observation> observations =
 *     clicks.mapValues(click -> Observation.of(click.page(), click.bought()));
 * Credence credence = Credence.addTo(builder, Settings.defaults(), observations);
 * credence.snapshots().to("rates", Produced.with(Serdes.String(), CredenceSerdes.snapshots()));
 * }</pre>
 *
 * <p>The application must set {@code processing.guarantee=exactly_once_v2}.
 */
public final class Credence {
  private final Settings settings;
  private final Wiring wiring;
  private final KStream<String, Snapshot> snapshots;
  private final KStream<String, Weights> weights;
  private final KStream<String, Decision> decisions;
  private final KStream<String, Alert> alerts;
  private final KStream<String, Reject> rejects;

  private Credence(StreamsBuilder builder, Wiring wiring, KStream<Integer, byte[]> read) {
    this.settings = wiring.settings();
    this.wiring = wiring;
    Stream.of(InternalTopic.TRIALS, InternalTopic.POSTERIORS, InternalTopic.QUEUES)
        .map(this::store)
        .forEach(builder::addStateStore);
    KStream<Integer, byte[]> deltas =
        shuffle(exit(read, InternalTopic.DELTAS), InternalTopic.DELTAS);
    // Into the same shuffle, so that no trial can overtake a forget that was read before it.
    // Streams knows the name as internal, and prefixes the application id.
    shuffle(exit(read, InternalTopic.SIGHTINGS), InternalTopic.SIGHTINGS)
        .process(
            () -> new AttributeProcessor(wiring),
            wiring.named("attribute"),
            wiring.name(InternalTopic.TRIALS))
        .to(
            InternalTopic.DELTAS.topic(wiring.prefix()),
            Produced.with(Serdes.Integer(), Serdes.ByteArray(), Wiring.toPartitionInKey())
                .withName(wiring.name("attributed")));
    KStream<String, Object> updated =
        deltas.process(
            () -> new UpdateProcessor(wiring),
            wiring.named("update"),
            wiring.name(InternalTopic.POSTERIORS),
            wiring.name(InternalTopic.QUEUES));
    snapshots = updated.mapValues(Snapshot.class::cast, Named.as(wiring.exit(Topic.SNAPSHOTS)));
    weights = updated.mapValues(Weights.class::cast, Named.as(wiring.exit(Topic.WEIGHTS)));
    decisions = updated.mapValues(Decision.class::cast, Named.as(wiring.exit(Topic.DECISIONS)));
    alerts = updated.mapValues(Alert.class::cast, Named.as(wiring.exit(Topic.ALERTS)));
    rejects = updated.mapValues(Reject.class::cast, Named.as(wiring.exit(Topic.REJECTS)));
  }

  /**
   * Adds Credence to an application, fed from one of its streams. The stream's keys are ignored,
   * and so are null values. The names of the nodes and stores start with the settings' name.
   */
  public static <K, E extends Event> Credence addTo(
      StreamsBuilder builder, Settings settings, KStream<K, E> events) {
    Wiring wiring = Wiring.embedded(settings);
    return new Credence(
        builder, wiring, events.process(() -> new EventProcessor<>(wiring), wiring.named("read")));
  }

  /** Adds the whole service: it reads the settings' inputs and writes Credence's output topics. */
  public static Credence service(StreamsBuilder builder, Settings settings) {
    Wiring wiring = Wiring.service(settings);
    // The default extractor would kill the thread on a record with no timestamp.
    TimestampExtractor timestamps =
        (record, previous) ->
            record.timestamp() < 0 ? System.currentTimeMillis() : record.timestamp();
    KStream<byte[], byte[]> inputs =
        builder.stream(
            settings.mappingsByTopic().keySet(),
            Consumed.with(Serdes.ByteArray(), Serdes.ByteArray())
                .withTimestampExtractor(timestamps)
                .withName("inputs"));
    Credence credence =
        new Credence(
            builder, wiring, inputs.process(() -> new ReadProcessor(wiring), wiring.named("read")));
    credence.writeToTopics();
    return credence;
  }

  /** Returns the snapshots, keyed by {@link Snapshot#recordKey}. A null value is a tombstone. */
  public KStream<String, Snapshot> snapshots() {
    return snapshots;
  }

  /** Returns the weights of each key that has arms or actions. A null value is a tombstone. */
  public KStream<String, Weights> weights() {
    return weights;
  }

  /** Returns the decisions, each with the headers of its request. */
  public KStream<String, Decision> decisions() {
    return decisions;
  }

  /** Returns the changes in alerts' states. */
  public KStream<String, Alert> alerts() {
    return alerts;
  }

  /** Returns the inputs that could not be used. They have no keys. */
  public KStream<String, Reject> rejects() {
    return rejects;
  }

  /** Writes all five outputs as JSON to the topics that the settings name, which must exist. */
  public void writeToTopics() {
    write(snapshots, Topic.SNAPSHOTS, CredenceSerdes.snapshots());
    write(weights, Topic.WEIGHTS, CredenceSerdes.weights());
    write(decisions, Topic.DECISIONS, CredenceSerdes.decisions());
    write(alerts, Topic.ALERTS, CredenceSerdes.alerts());
    write(rejects, Topic.REJECTS, CredenceSerdes.rejects());
  }

  /** Returns the posteriors held by the running application that was built with this. */
  public Posteriors posteriors(KafkaStreams streams) {
    return new Posteriors(streams, wiring);
  }

  /** Returns live counts of what this instance has done. */
  public Activity activity() {
    return wiring.activity();
  }

  private <V> void write(KStream<String, V> stream, Topic topic, Serde<V> serde) {
    stream.to(
        settings.topic(topic),
        Produced.with(Serdes.String(), serde).withName(wiring.name("write-" + topic.label())));
  }

  private StoreBuilder<?> store(InternalTopic store) {
    return Stores.keyValueStoreBuilder(
            Stores.persistentKeyValueStore(wiring.name(store)), Serdes.Bytes(), Serdes.ByteArray())
        .withLoggingEnabled(store.config());
  }

  /** A node that a processor can forward to by name. */
  private KStream<Integer, byte[]> exit(KStream<Integer, byte[]> parcels, InternalTopic topic) {
    return parcels.mapValues(parcel -> parcel, Named.as(wiring.exit(topic)));
  }

  /**
   * A fixed number of partitions, so that neither producers' partitioners nor new partitions
   * matter.
   */
  private KStream<Integer, byte[]> shuffle(KStream<Integer, byte[]> parcels, InternalTopic topic) {
    return parcels.repartition(
        Repartitioned.with(Serdes.Integer(), Serdes.ByteArray())
            .withName(wiring.name(topic))
            .withNumberOfPartitions(settings.partitions())
            .withStreamPartitioner(Wiring.toPartitionInKey()));
  }
}
