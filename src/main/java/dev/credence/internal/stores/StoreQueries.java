package dev.credence.internal.stores;

import dev.credence.internal.cluster.InternalTopic;
import dev.credence.internal.ingest.ShuffleBatch;
import dev.credence.internal.learning.Pool;
import dev.credence.internal.publish.Course;
import dev.credence.internal.publish.NameFilter;
import dev.credence.internal.publish.RankIndex;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.state.PublishedKeys;
import dev.credence.internal.storage.Table;
import dev.credence.message.Alert;
import dev.credence.message.ArmChange;
import dev.credence.message.Decision;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import dev.credence.message.KeyPosteriors;
import dev.credence.message.Ranking;
import dev.credence.message.Request;
import dev.credence.message.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyQueryMetadata;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.state.HostInfo;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.jspecify.annotations.Nullable;

/**
 * Answers queries from this instance's stores, for the HTTP API and the library alike. The methods
 * throw {@link InvalidStateStoreException} for a partition that is elsewhere, or is moving.
 */
public final class StoreQueries {
  private static final int MOST_RANKED = 1000;

  private final KafkaStreams streams;
  private final String store;
  private final int partitions;
  private final PublishedKeys published;
  private final IntFunction<@Nullable RankIndex> rankings;

  public StoreQueries(
      KafkaStreams streams,
      String store,
      Configuration settings,
      IntFunction<@Nullable RankIndex> rankings) {
    this.rankings = rankings;
    this.streams = streams;
    this.store = store;
    partitions = settings.partitions();
    published = new PublishedKeys(settings.rules());
  }

  public Optional<KeyPosteriors> get(String key) {
    return published.posteriors(table(partitionOf(key)), key);
  }

  public Optional<List<HistoryStep>> history(HistoryQuery query, boolean forChart) {
    return published.history(table(partitionOf(query.key())), query, forChart);
  }

  public Course course(String key, @Nullable String arm) {
    return published.course(table(partitionOf(key)), key, arm);
  }

  public Decision decide(Request request) {
    return published.decide(table(partitionOf(request.key())), request, System.currentTimeMillis());
  }

  public List<String> keys(int partition, String prefix, @Nullable String after, int limit) {
    return published.keys(table(partition), prefix, after, limit);
  }

  public List<Snapshot> ranking(int partition, NameFilter filter, Ranking order, int limit) {
    if (limit < 1 || limit > MOST_RANKED) {
      throw new IllegalArgumentException(
          "limit must be from 1 to " + MOST_RANKED + ", but is " + limit);
    }
    Table table = table(partition);
    RankIndex index = rankings.apply(partition);
    if (index == null || !index.isComplete()) {
      throw new InvalidStateStoreException(
          "the ranking of partition " + partition + " is being loaded");
    }
    return published.ranking(table, index, filter, order, limit);
  }

  public void check(ArmChange change) {
    published.check(table(partitionOf(change.key())), change, System.currentTimeMillis());
  }

  public Pool pool(String key) {
    return published.pool(table(partitionOf(key)), key);
  }

  public List<Alert> firingAlerts(int partition, @Nullable String key, int limit) {
    return published.firingAlerts(table(partition), key, limit);
  }

  public int partitionOf(String key) {
    return ShuffleBatch.partitionOf(key, partitions);
  }

  public Optional<HostInfo> ownerOf(int partition) {
    return Optional.ofNullable(
            streams.queryMetadataForKey(store, partition, InternalTopic.toPartitionInKey()))
        .map(KeyQueryMetadata::activeHost)
        .filter(host -> host.port() > 0);
  }

  private Table table(int partition) {
    return new StoreTable(
        streams.store(
            StoreQueryParameters.fromNameAndType(
                    store, QueryableStoreTypes.<Bytes, byte[]>keyValueStore())
                .withPartition(partition)));
  }
}
