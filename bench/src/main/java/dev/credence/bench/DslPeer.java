package dev.credence.bench;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.StreamJoined;

/** The job in the Streams DSL: counts regrouped by the key in the value, flushed by the cache. */
public final class DslPeer {
  private static final Serde<long[]> COUNTS =
      Serdes.serdeFrom(
          (topic, counts) -> ByteBuffer.allocate(16).putLong(counts[0]).putLong(counts[1]).array(),
          (topic, bytes) ->
              bytes == null
                  ? null
                  : new long[] {
                    ByteBuffer.wrap(bytes).getLong(), ByteBuffer.wrap(bytes).getLong(8)
                  });

  // What an event adds: to the successes, to the trials, or to both.
  private static final short SUCCESS = 1;
  private static final short TRIAL = 2;

  private DslPeer() {}

  public static void main(String[] args) {
    StreamsBuilder builder = new StreamsBuilder();
    KStream<byte[], PeerParts.Parsed> events =
        builder.stream(Workload.TOPIC, Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
            .mapValues(PeerParts::parse);
    KStream<String, Short> additions =
        args[2].equals("clicks")
            ? join(events)
            : events.map((none, event) ->
                KeyValue.pair(event.key(), event.success() ? SUCCESS | TRIAL : TRIAL));
    additions
        .groupByKey(Grouped.with(Serdes.String(), Serdes.Short()))
        .aggregate(
            () -> new long[2],
            (key, added, counts) ->
                new long[] {counts[0] + (added & SUCCESS), counts[1] + (added >> 1)},
            Materialized.with(Serdes.String(), COUNTS))
        .toStream()
        .mapValues((key, counts) -> PeerParts.snapshot(key, counts[0], counts[1]))
        .to(args[1] + ".snapshots", Produced.with(Serdes.String(), Serdes.ByteArray()));

    start(builder, args);
  }

  /** Starts a topology with clients that are tuned for a backlog. */
  static void start(StreamsBuilder builder, String[] args) {
    Properties properties = streams(args[0], args[1], 1000);
    PeerParts.consumer(args[0])
        .forEach((name, value) -> properties.put("main.consumer." + name, value));
    properties.remove("main.consumer.bootstrap.servers");
    properties.putAll(PeerParts.producer());
    properties.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 512L << 20);
    properties.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, 20_000);
    new KafkaStreams(builder.build(), properties).start();
  }

  /**
   * Views count at once, and only the key and the id go through the join. It does not deduplicate.
   */
  private static KStream<String, Short> join(KStream<byte[], PeerParts.Parsed> events) {
    KStream<byte[], PeerParts.Parsed> views = events.filter((none, event) -> !event.success());
    KStream<String, String> clicks =
        events
            .filter((none, event) -> event.success())
            .map((none, click) -> KeyValue.pair(click.id(), ""));
    return views
        .map((none, view) -> KeyValue.pair(view.id(), view.key()))
        .join(
            clicks,
            (key, click) -> key,
            JoinWindows.ofTimeDifferenceAndGrace(Duration.ofHours(1), Duration.ofMinutes(15)),
            StreamJoined.with(Serdes.String(), Serdes.String(), Serdes.String()))
        .map((id, key) -> KeyValue.pair(key, SUCCESS))
        .merge(views.map((none, view) -> KeyValue.pair(view.key(), TRIAL)));
  }

  static Properties streams(String servers, String name, int commitMillis) {
    Properties properties = new Properties();
    properties.putAll(
        Map.of(
            StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, servers,
            StreamsConfig.APPLICATION_ID_CONFIG, name,
            StreamsConfig.STATE_DIR_CONFIG, name,
            StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2,
            StreamsConfig.NUM_STREAM_THREADS_CONFIG, PeerParts.cores(),
            StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, commitMillis));
    return properties;
  }
}
