package dev.credence.internal.app;

import dev.credence.internal.client.Clients;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.stores.BoundedRocksDb;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** The service's Kafka Streams properties: its defaults, the user's on top, then those it owns. */
final class StreamsProperties {
  private static final int PRODUCERS_BUFFER_BYTES = 32 << 20;
  private static final int SMALLEST_BATCH_BYTES = 16 << 10;

  /** These are the outputs, the shuffles and the changelogs. */
  private static final int TOPICS_WRITTEN = 10;

  private StreamsProperties() {}

  /** Returns the defaults that a user's {@code kafka} settings may replace. */
  private static Map<String, Object> tuning(Configuration settings) {
    Map<String, Object> config = new HashMap<>();
    int threads = Math.min(settings.partitions(), Runtime.getRuntime().availableProcessors());
    config.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, threads);
    config.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, 1);
    // This interval applies in a backlog. At other times the processors ask for commits much
    // sooner.
    config.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 1000);
    config.put(StreamsConfig.POLL_MS_CONFIG, 5);
    // Order across partitions does not matter, and waiting for it starves the requests.
    config.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
    config.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
    config.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, BoundedRocksDb.class);
    config.put(StreamsConfig.REPARTITION_PURGE_INTERVAL_MS_CONFIG, 10_000);
    // Each poll is read while it is in the CPU's cache, and each of these records may be a run of
    // many. Streams gets many polls at once, and its buffer counts those.
    config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 200);
    // A thread waits for each fetch, so in a backlog fewer are better.
    config.put(
        StreamsConfig.mainConsumerPrefix(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG),
        fetchBytes(threads));
    config.put(
        StreamsConfig.restoreConsumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG),
        restoredRecords(threads));
    config.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, 16);
    config.put(CommonClientConfigs.RECEIVE_BUFFER_CONFIG, 1 << 20);
    config.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
    config.putAll(batching(settings, threads));
    // A commit waits this long when it finds the one before it still being completed.
    config.put(StreamsConfig.producerPrefix(ProducerConfig.RETRY_BACKOFF_MS_CONFIG), 5);
    // This is long enough to publish the largest legal key in one transaction.
    config.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, 30_000);
    // These set how soon a dead instance's keys move, and how soon a new input partition is
    // noticed.
    config.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 15_000);
    config.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 500);
    config.put(CommonClientConfigs.METADATA_MAX_AGE_CONFIG, 5_000);
    Clients.NO_SPINNING.forEach(
        (name, value) -> config.put(StreamsConfig.adminClientPrefix(name), value));
    return config;
  }

  /**
   * Nothing is visible before its commit, so sending it sooner only makes more writes for the
   * brokers. But each open batch reserves its whole size, and once the producer's buffer is full, a
   * thread can wait as long as the batches linger.
   */
  static Map<String, Object> batching(Configuration settings, int threads) {
    long room = Math.min(PRODUCERS_BUFFER_BYTES, Runtime.getRuntime().maxMemory() / threads / 16);
    long affordable = room / TOPICS_WRITTEN / settings.partitions();
    boolean surelyFits =
        affordable >= SMALLEST_BATCH_BYTES
            && settings.kafka().keySet().stream()
                .noneMatch(name ->
                    name.endsWith(ProducerConfig.BATCH_SIZE_CONFIG)
                        || name.endsWith(ProducerConfig.BUFFER_MEMORY_CONFIG));
    return Map.of(
        ProducerConfig.BATCH_SIZE_CONFIG,
        Math.clamp(affordable, SMALLEST_BATCH_BYTES, 512 << 10),
        ProducerConfig.LINGER_MS_CONFIG,
        surelyFits ? 1000 : 100);
  }

  private static int fetchBytes(int threads) {
    return (int)
        Math.max(1 << 20, Math.min(4 << 20, Runtime.getRuntime().maxMemory() / threads / 256));
  }

  /** At about 400 bytes each, the polled records take a fortieth of the heap. */
  private static int restoredRecords(int threads) {
    long affordable = Runtime.getRuntime().maxMemory() / threads / 16_000;
    return Math.clamp(affordable, 20_000, 100_000);
  }

  static StreamsConfig of(Configuration settings, StateFolder state, String advertised) {
    Map<String, Object> config = tuning(settings);
    // With the same member id, a restart need not wait for its predecessor's session to end.
    config.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, state.instanceId());
    config.putAll(settings.kafka());

    config.put(StreamsConfig.APPLICATION_ID_CONFIG, settings.name());
    config.put(StreamsConfig.APPLICATION_SERVER_CONFIG, advertised);
    config.put(StreamsConfig.STATE_DIR_CONFIG, state.stores().toString());
    config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    // Queries see only committed state, and a crash does not cost the local stores.
    config.put(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true);
    config.put(StreamsConfig.DEFAULT_INTERACTIVE_QUERY_ISOLATION_LEVEL_CONFIG, "READ_COMMITTED");

    return new StreamsConfig(config);
  }
}
