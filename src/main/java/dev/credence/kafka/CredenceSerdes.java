package dev.credence.kafka;

import dev.credence.internal.input.EventKind;
import dev.credence.internal.input.RecordReader;
import dev.credence.internal.output.JsonInput;
import dev.credence.internal.output.JsonOutput;
import dev.credence.message.Alert;
import dev.credence.message.ArmChange;
import dev.credence.message.Decision;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import dev.credence.message.Reject;
import dev.credence.message.Request;
import dev.credence.message.Retraction;
import dev.credence.message.Reward;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** A Serde for the values of each topic. Keys are UTF-8 text, and a tombstone stays null. */
public final class CredenceSerdes {
  private CredenceSerdes() {}

  /**
   * For the observations topic, which holds {@link Observation}, {@link Retraction}, {@link Forget}
   * and {@link ArmChange} events.
   */
  public static Serde<Event> observations() {
    return events(EventKind.OBSERVATIONS, Event.class);
  }

  /** For the rewards topic. */
  public static Serde<Reward> rewards() {
    return events(EventKind.REWARDS, Reward.class);
  }

  /** For the requests topic. */
  public static Serde<Request> requests() {
    return events(EventKind.REQUESTS, Request.class);
  }

  /** For the snapshots topic. */
  public static Serde<Snapshot> snapshots() {
    return outputs(Snapshot.class, JsonOutput::encode);
  }

  /** For the weights topic. */
  public static Serde<Weights> weights() {
    return outputs(Weights.class, JsonOutput::encode);
  }

  /** For the decisions topic. */
  public static Serde<Decision> decisions() {
    return outputs(Decision.class, JsonOutput::encode);
  }

  /** For the alerts topic. */
  public static Serde<Alert> alerts() {
    return outputs(Alert.class, JsonOutput::encode);
  }

  /** For the rejects topic. */
  public static Serde<Reject> rejects() {
    return outputs(Reject.class, JsonOutput::encode);
  }

  private static <T extends Event> Serde<T> events(EventKind kind, Class<T> type) {
    return serde(JsonOutput::encode, json -> type.cast(RecordReader.readOne(kind, json)));
  }

  private static <T> Serde<T> outputs(Class<T> type, Function<T, byte[]> encoder) {
    return serde(encoder, json -> JsonInput.decode(json, type));
  }

  private static <T> Serde<T> serde(Function<T, byte[]> encoder, Function<byte[], T> decoder) {
    return Serdes.serdeFrom(
        (topic, value) -> value == null ? null : encoder.apply(value),
        (topic, json) -> json == null ? null : decoder.apply(json));
  }
}
