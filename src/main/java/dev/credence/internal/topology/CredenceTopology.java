package dev.credence.internal.topology;

import dev.credence.internal.cluster.InternalTopic;
import dev.credence.internal.cluster.StageOffsets;
import dev.credence.internal.progress.InputProgress;
import dev.credence.internal.progress.Stage;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import dev.credence.internal.stores.StoreQueries;
import dev.credence.kafka.CredenceSerdes;
import dev.credence.message.Alert;
import dev.credence.message.Decision;
import dev.credence.message.Event;
import dev.credence.message.Reject;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/** The three stages, the two shuffles between them and the five outputs, as Streams nodes. */
public final class CredenceTopology {
  private final Configuration settings;
  private final TopologyContext topology;
  private final KStream<String, Snapshot> snapshots;
  private final KStream<String, Weights> weights;
  private final KStream<String, Decision> decisions;
  private final KStream<String, Alert> alerts;
  private final KStream<String, Reject> rejects;

  private CredenceTopology(
      StreamsBuilder builder, TopologyContext topology, KStream<Integer, byte[]> read) {
    this.settings = topology.settings();
    this.topology = topology;
    Stream.of(InternalTopic.TRIALS, InternalTopic.POSTERIORS, InternalTopic.QUEUES)
        .map(this::store)
        .forEach(builder::addStateStore);
    KStream<Integer, byte[]> deltas = shuffle(read, InternalTopic.DELTAS);
    KStream<Integer, byte[]> attributed =
        shuffle(read, InternalTopic.TRIAL_EVENTS)
            .process(
                () -> new AttributeProcessor(topology),
                topology.named("attribute"),
                topology.name(InternalTopic.TRIALS));
    if (!topology.hosted()) {
      writeRejects(read, Stage.READ);
      writeRejects(attributed, Stage.ATTRIBUTE);
      writeEarlyDecisions(read);
    }
    // The attributors write to the same shuffle as the read stage, so that no trial can
    // overtake a forget that was read before it.
    writeToShards(attributed, AttributeProcessor.SINK);
    KStream<String, Object> updated =
        deltas.process(
            () -> new UpdateProcessor(topology),
            topology.named("update"),
            topology.name(InternalTopic.POSTERIORS),
            topology.name(InternalTopic.QUEUES));
    snapshots = updated.mapValues(Snapshot.class::cast, Named.as(topology.exit(Topic.SNAPSHOTS)));
    weights = updated.mapValues(Weights.class::cast, Named.as(topology.exit(Topic.WEIGHTS)));
    decisions = updated.mapValues(Decision.class::cast, Named.as(topology.exit(Topic.DECISIONS)));
    alerts = updated.mapValues(Alert.class::cast, Named.as(topology.exit(Topic.ALERTS)));
    rejects = updated.mapValues(Reject.class::cast, Named.as(topology.exit(Topic.REJECTS)));
    // Streams numbers a user's unnamed stores by the nodes before them, so the number of nodes here
    // must never change.
    writeToShards(
        updated.map(
            (partition, batch) -> KeyValue.pair(Integer.valueOf(partition), (byte[]) batch),
            topology.named(UpdateProcessor.TO_SHARDS)),
        "pooled");
  }

  /** Streams knows the shuffle's name as internal, and prefixes the application id. */
  private void writeToShards(KStream<Integer, byte[]> batches, String sink) {
    batches.to(
        InternalTopic.DELTAS.topic(topology.prefix()),
        Produced.with(Serdes.Integer(), Serdes.ByteArray(), InternalTopic.toPartitionInKey())
            .withName(topology.name(sink)));
  }

  /** Adds the stages to a user's application, fed from one of its streams. */
  public static <K, E extends Event> CredenceTopology hosted(
      StreamsBuilder builder, Configuration settings, KStream<K, E> events) {
    // The stream's sources are unknown, so all of the application's topics are watched.
    // Requests do not wait, because without PollBatches a transaction marker could hold them up.
    StageOffsets.Scope scope =
        new StageOffsets.Scope(TopologyContext.prefix(settings, true), Set.of(), _ -> false);
    TopologyContext topology =
        new TopologyContext(settings, true, InputProgress.watching(scope::connect, null));
    builder.addStateStore(new BeforeCommit.Builder(topology.name(BeforeCommit.NAME)));
    return new CredenceTopology(
        builder,
        topology,
        events.process(
            () -> new EventProcessor<>(topology),
            topology.named("read"),
            topology.name(BeforeCommit.NAME)));
  }

  /**
   * Adds the whole service: it reads the settings' inputs and writes Credence's output topics.
   *
   * @param isHeld says of an input that it is not being read, because some instance lacks it.
   *     Requests do not wait for such an input, but expiry does, in case it has rewards.
   */
  public static CredenceTopology service(
      StreamsBuilder builder, Configuration settings, Predicate<String> isHeld) {
    String prefix = TopologyContext.prefix(settings, false);
    StageOffsets.Scope forExpiry =
        new StageOffsets.Scope(prefix, settings.countedTopics(), _ -> false);
    StageOffsets.Scope forRequests =
        new StageOffsets.Scope(prefix, settings.countedTopics(), isHeld);
    TopologyContext topology =
        new TopologyContext(
            settings,
            false,
            InputProgress.watching(
                forExpiry::connect, settings.requestsWait() ? forRequests::connect : null));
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
    CredenceTopology credence =
        new CredenceTopology(
            builder,
            topology,
            inputs.process(() -> new ReadProcessor(topology), topology.named("read")));
    credence.writeToTopics();
    return credence;
  }

  public KStream<String, Snapshot> snapshots() {
    return snapshots;
  }

  public KStream<String, Weights> weights() {
    return weights;
  }

  public KStream<String, Decision> decisions() {
    return decisions;
  }

  public KStream<String, Alert> alerts() {
    return alerts;
  }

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

  /** Returns the queries on the stores of the running application that was built with this. */
  public StoreQueries queries(KafkaStreams streams) {
    return new StoreQueries(
        streams, topology.name(InternalTopic.POSTERIORS), settings, topology::ranking);
  }

  /** Returns live counts of what this instance has done. */
  public Activity activity() {
    return topology.activity();
  }

  private <V> void write(KStream<String, V> stream, Topic topic, Serde<V> serde) {
    stream.to(
        settings.topic(topic),
        Produced.with(Serdes.String(), serde).withName(topology.name("write-" + topic.label())));
  }

  private void writeRejects(KStream<Integer, byte[]> from, Stage stage) {
    from.to(
        settings.topic(Topic.REJECTS),
        Produced.with(Serdes.Integer(), Serdes.ByteArray()).withName(EarlyRejects.sinkOf(stage)));
  }

  @SuppressWarnings("unchecked") // Only EarlyDecisions forwards to this child.
  private void writeEarlyDecisions(KStream<?, ?> read) {
    ((KStream<String, Decision>) read)
        .to(
            settings.topic(Topic.DECISIONS),
            Produced.with(Serdes.String(), CredenceSerdes.decisions())
                .withName(EarlyDecisions.SINK));
  }

  private StoreBuilder<?> store(InternalTopic store) {
    return Stores.keyValueStoreBuilder(
            Stores.persistentKeyValueStore(topology.name(store)),
            Serdes.Bytes(),
            Serdes.ByteArray())
        .withLoggingEnabled(store.config());
  }

  /**
   * Adds a shuffle. It has a fixed number of partitions, so that neither producers' partitioners
   * nor new input partitions matter.
   */
  private KStream<Integer, byte[]> shuffle(KStream<Integer, byte[]> batches, InternalTopic topic) {
    return batches.repartition(
        Repartitioned.with(Serdes.Integer(), Serdes.ByteArray())
            .withName(topology.name(topic))
            .withNumberOfPartitions(settings.partitions())
            .withStreamPartitioner(InternalTopic.toPartitionInKey()));
  }
}
