package dev.credence.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import dev.credence.message.ArmChange;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import dev.credence.message.Request;
import dev.credence.message.Retraction;
import dev.credence.message.Reward;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The Kafka records of events. */
public final class EventRecords {
  private EventRecords() {}

  /** Returns an event's record. Its key keeps a forget in order with that key's observations. */
  public static ProducerRecord<byte[], byte[]> of(Configuration settings, Event event) {
    return switch (event) {
      case Reward reward -> of(settings.topic(Topic.REWARDS), reward.trialId(), event);
      case Request request -> of(settings.topic(Topic.REQUESTS), request.key(), event);
      case Forget forget -> of(settings.topic(Topic.OBSERVATIONS), forget.key(), event);
      case ArmChange change -> of(settings.topic(Topic.OBSERVATIONS), change.key(), event);
      case Observation seen -> of(settings.topic(Topic.OBSERVATIONS), seen.key(), event);
      case Retraction(Observation taken) ->
          of(settings.topic(Topic.OBSERVATIONS), taken.key(), event);
    };
  }

  private static ProducerRecord<byte[], byte[]> of(String topic, String key, Event event) {
    return new ProducerRecord<>(topic, key.getBytes(UTF_8), JsonOutput.encode(event));
  }
}
