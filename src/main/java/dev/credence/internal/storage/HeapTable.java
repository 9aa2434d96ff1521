package dev.credence.internal.storage;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table on the heap, for computing with no broker. Point lookups are what has to be quick. */
public final class HeapTable implements Table {
  private final Map<ByteBuffer, Row> rows = new HashMap<>();

  @Override
  public byte @Nullable [] get(byte[] key) {
    Row row = rows.get(ByteBuffer.wrap(key));
    return row == null ? null : row.value();
  }

  @Override
  public void put(byte[] key, byte @Nullable [] value) {
    rows.compute(ByteBuffer.wrap(key), (_, old) -> value == null ? null : new Row(key, value));
  }

  @Override
  public List<Row> range(byte[] from, byte[] to, int limit) {
    return rows.values().stream()
        .filter(row -> Arrays.compareUnsigned(row.key(), from) >= 0)
        .filter(row -> Arrays.compareUnsigned(row.key(), to) < 0)
        .sorted(Comparator.comparing(Row::key, Arrays::compareUnsigned))
        .limit(limit)
        .toList();
  }
}
