package dev.credence.streams;

import dev.credence.engine.Lookup;
import dev.credence.engine.Parcel;
import dev.credence.engine.Table;
import dev.credence.kafka.InternalTopic;
import dev.credence.message.Alert;
import dev.credence.message.BadInput;
import dev.credence.message.Decision;
import dev.credence.message.KeyPosteriors;
import dev.credence.message.Request;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyQueryMetadata;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.state.HostInfo;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.jspecify.annotations.Nullable;

/**
 * Queries the posteriors that this instance holds, each as it was last published. The methods throw
 * {@link InvalidStateStoreException} for a partition that is elsewhere, or is moving.
 */
public final class Posteriors {
  private final KafkaStreams streams;
  private final String store;
  private final int partitions;
  private final Lookup lookup;

  Posteriors(KafkaStreams streams, Wiring wiring) {
    this.streams = streams;
    store = wiring.name(InternalTopic.POSTERIORS);
    partitions = wiring.settings().partitions();
    lookup = new Lookup(wiring.settings().rules());
  }

  /** Returns a key's snapshots and choices, if it has any evidence. */
  public Optional<KeyPosteriors> get(String key) {
    return lookup.posteriors(table(partitionOf(key)), key);
  }

  /** Draws a decision, and writes it nowhere. Throws {@link BadInput} if there is no choice. */
  public Decision decide(Request request) {
    return lookup.decide(table(partitionOf(request.key())), request, System.currentTimeMillis());
  }

  /** Returns a partition's keys with a prefix that follow {@code after}, in UTF-8 order. */
  public List<String> keys(int partition, String prefix, @Nullable String after, int limit) {
    return lookup.keys(table(partition), prefix, after, limit);
  }

  /** Returns a partition's alerts that are firing, each as it was when it fired. */
  public List<Alert> firingAlerts(int partition, int limit) {
    return lookup.firingAlerts(table(partition), limit);
  }

  /** Returns the partition that holds a key. */
  public int partitionOf(String key) {
    return Parcel.partitionOf(key, partitions);
  }

  /** Returns the {@code application.server} of the instance that holds a partition, if one does. */
  public Optional<HostInfo> ownerOf(int partition) {
    return Optional.ofNullable(
            streams.queryMetadataForKey(store, partition, Wiring.toPartitionInKey()))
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
