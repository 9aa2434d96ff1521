package dev.credence.bench;

import dev.credence.config.Settings;
import dev.credence.kafka.CredenceSerdes;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import dev.credence.message.Reward;
import dev.credence.streams.Credence;
import java.time.Instant;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;

/** An application that parses as the DSL's job does, and has the Credence library count. */
public final class LibraryHost {
  private LibraryHost() {}

  public static void main(String[] args) {
    StreamsBuilder builder = new StreamsBuilder();
    KStream<byte[], Event> events =
        builder.stream(Workload.TOPIC, Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
            .mapValues(value -> event(PeerParts.parse(value)));
    Credence.addTo(builder, Settings.builder().name(args[1]).build(), events)
        .snapshots()
        .to(args[1] + ".snapshots", Produced.with(Serdes.String(), CredenceSerdes.snapshots()));
    DslPeer.start(builder, args);
  }

  private static Event event(PeerParts.Parsed parsed) {
    Instant time = Instant.ofEpochMilli(parsed.time());
    return parsed.key() == null
        ? Reward.of(parsed.id()).withTime(time)
        : new Observation(parsed.key(), null, parsed.success() ? 1 : 0, 1, parsed.id(), time);
  }
}
