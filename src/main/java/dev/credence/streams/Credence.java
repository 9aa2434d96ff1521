package dev.credence.streams;

import dev.credence.config.Settings;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.topology.CredenceTopology;
import dev.credence.message.Alert;
import dev.credence.message.Decision;
import dev.credence.message.Event;
import dev.credence.message.Reject;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.KStream;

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
 * <p>The application must set {@code processing.guarantee=exactly_once_v2}, and leave {@code
 * enable.transactional.statestores} and {@code group.protocol} at their defaults. Otherwise its
 * tasks fail as they start.
 */
public final class Credence {
  private final CredenceTopology topology;

  private Credence(CredenceTopology topology) {
    this.topology = topology;
  }

  /**
   * Adds Credence to an application, fed from one of its streams. The stream's keys are ignored,
   * and so are null values. The names of the nodes and stores start with the settings' name.
   */
  public static <K, E extends Event> Credence addTo(
      StreamsBuilder builder, Settings settings, KStream<K, E> events) {
    return new Credence(
        CredenceTopology.hosted(builder, settings.unwrap(Configuration.class), events));
  }

  /** Returns the snapshots, keyed by {@link Snapshot#recordKey}. A null value is a tombstone. */
  public KStream<String, Snapshot> snapshots() {
    return topology.snapshots();
  }

  /** Returns the weights of each key that has arms or actions. A null value is a tombstone. */
  public KStream<String, Weights> weights() {
    return topology.weights();
  }

  /** Returns the decisions, each with the headers of its request. */
  public KStream<String, Decision> decisions() {
    return topology.decisions();
  }

  /** Returns the changes in alerts' states. */
  public KStream<String, Alert> alerts() {
    return topology.alerts();
  }

  /** Returns the inputs that could not be used. They have no keys. */
  public KStream<String, Reject> rejects() {
    return topology.rejects();
  }

  /** Writes all five outputs as JSON to the topics that the settings name, which must exist. */
  public void writeToTopics() {
    topology.writeToTopics();
  }

  /** Returns the posteriors held by the running application that was built with this. */
  public Posteriors posteriors(KafkaStreams streams) {
    return new Posteriors(topology.queries(streams));
  }
}
