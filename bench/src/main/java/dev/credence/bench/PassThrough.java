package dev.credence.bench;

import java.util.Locale;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;

/** The least that a decision could cost in Streams: two transactional hops that do nothing. */
public final class PassThrough {
  private PassThrough() {}

  public static void main(String[] args) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(args[1] + ".requests", Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
        .repartition(Repartitioned.with(Serdes.ByteArray(), Serdes.ByteArray()))
        .to(args[1] + ".decisions", Produced.with(Serdes.ByteArray(), Serdes.ByteArray()));
    Properties properties = DslPeer.streams(args[0], args[1], 20);
    properties.put(StreamsConfig.POLL_MS_CONFIG, 10);
    KafkaStreams streams = new KafkaStreams(builder.build(), properties);
    streams.setStateListener(
        (now, before) -> System.out.println("it is " + now.name().toLowerCase(Locale.ROOT)));
    streams.start();
  }
}
