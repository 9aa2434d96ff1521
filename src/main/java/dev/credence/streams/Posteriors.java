package dev.credence.streams;

import dev.credence.internal.publish.NameFilter;
import dev.credence.internal.stores.StoreQueries;
import dev.credence.message.Alert;
import dev.credence.message.BadInput;
import dev.credence.message.Decision;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import dev.credence.message.KeyPosteriors;
import dev.credence.message.Ranking;
import dev.credence.message.Request;
import dev.credence.message.Snapshot;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.state.HostInfo;
import org.jspecify.annotations.Nullable;

/**
 * Queries the posteriors that this instance holds, each as it was last published. The methods throw
 * {@link InvalidStateStoreException} for a partition that is elsewhere, or is moving.
 */
public final class Posteriors {
  private final StoreQueries queries;

  Posteriors(StoreQueries queries) {
    this.queries = queries;
  }

  /** Returns a key's snapshots and choices, if it has any evidence. */
  public Optional<KeyPosteriors> get(String key) {
    return queries.get(key);
  }

  /**
   * Returns the steps of a key's past that have evidence, by arm and then by time. More than 20,000
   * throw {@link IllegalArgumentException}.
   */
  public List<HistoryStep> history(HistoryQuery query) {
    return queries.history(query, false).orElse(List.of());
  }

  /** Draws a decision, and writes it nowhere. Throws {@link BadInput} if there is no choice. */
  public Decision decide(Request request) {
    return queries.decide(request);
  }

  /** Returns a partition's keys with a prefix that follow {@code after}, in UTF-8 order. */
  public List<String> keys(int partition, String prefix, @Nullable String after, int limit) {
    return queries.keys(partition, prefix, after, limit);
  }

  /**
   * Returns up to 1,000 of a partition's arms, of the keys with a prefix, in some order and with no
   * grids. Merge several partitions' by {@link Ranking#comparator}.
   */
  public List<Snapshot> ranking(int partition, String prefix, Ranking order, int limit) {
    return queries.ranking(partition, NameFilter.startingWith(prefix), order, limit);
  }

  /** Returns a partition's alerts that are firing, each as it was when it fired. */
  public List<Alert> firingAlerts(int partition, int limit) {
    return queries.firingAlerts(partition, null, limit);
  }

  /** Returns the partition that holds a key. */
  public int partitionOf(String key) {
    return queries.partitionOf(key);
  }

  /** Returns the {@code application.server} of the instance that holds a partition, if one does. */
  public Optional<HostInfo> ownerOf(int partition) {
    return queries.ownerOf(partition);
  }
}
