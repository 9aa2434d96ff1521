package dev.credence.internal.stores;

import dev.credence.internal.cluster.InternalTopic;
import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/** Gives all stores one pool of native memory, where Streams would give each about 100 MB. */
public final class BoundedRocksDb implements RocksDBConfigSetter {
  /** The pool shrinks with a small heap, so that the process needs at most about twice its heap. */
  private static final long POOL_BYTES =
      Math.min(384L << 20, Runtime.getRuntime().maxMemory() / 8 * 3);

  private static final Cache POOL = new LRUCache(POOL_BYTES);
  private static final WriteBufferManager WRITE_BUFFERS =
      new WriteBufferManager(POOL_BYTES / 3 * 2, POOL);

  /**
   * Dead rows leave the disk only at every fourth flush, so the stores whose rows soon die flush
   * sooner.
   */
  private static final long SHORT_LIVED_BUFFER_BYTES = 4L << 20;

  /** Kafka Streams calls this. */
  public BoundedRocksDb() {}

  @Override
  public void setConfig(String store, Options options, Map<String, Object> config) {
    BlockBasedTableConfig table = (BlockBasedTableConfig) options.tableFormatConfig();
    options.setTableFormatConfig(table.setBlockCache(POOL));
    options.setWriteBufferManager(WRITE_BUFFERS);
    // Most lookups of a new key or trial id find nothing; this spares them the skip list.
    options.setMemtableWholeKeyFiltering(true);
    options.setMemtablePrefixBloomSizeRatio(0.02);
    // Streams would leave the largest files without a filter, expecting lookups to succeed.
    options.setOptimizeFiltersForHits(false);
    if (!store.equals(InternalTopic.POSTERIORS.label())) {
      options.setWriteBufferSize(SHORT_LIVED_BUFFER_BYTES);
    }
  }

  @Override
  public void close(String store, Options options) {}
}
