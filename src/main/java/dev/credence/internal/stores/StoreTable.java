package dev.credence.internal.stores;

import dev.credence.internal.storage.Table;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;

/** A table over a Streams store. The view of a query cannot be written to. */
public record StoreTable(ReadOnlyKeyValueStore<Bytes, byte[]> store) implements Table {
  @Override
  public byte @Nullable [] get(byte[] key) {
    return store.get(Bytes.wrap(key));
  }

  @Override
  public void put(byte[] key, byte @Nullable [] value) {
    // A null value deletes the row. The store's delete() would first read the old value.
    ((KeyValueStore<Bytes, byte[]>) store).put(Bytes.wrap(key), value);
  }

  @Override
  public List<Row> range(byte[] from, byte[] to, int limit) {
    List<Row> rows = new ArrayList<>();
    try (KeyValueIterator<Bytes, byte[]> found = store.range(Bytes.wrap(from), Bytes.wrap(to))) {
      while (rows.size() < limit && found.hasNext()) {
        KeyValue<Bytes, byte[]> row = found.next();
        rows.add(new Row(row.key.get(), row.value));
      }
    }
    return rows;
  }
}
