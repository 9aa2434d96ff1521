package dev.credence.internal.ingest;

import dev.credence.internal.output.Rejects;
import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.NewerFormat;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.Reject;
import dev.credence.message.StableHash;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One kind of record in the shuffles. A record holds many items for one partition, since Kafka's
 * cost is by the record. It starts with its version and with the letter of its kind.
 */
public final class ShuffleBatch<T> {
  public static final ShuffleBatch<Change> CHANGES =
      new ShuffleBatch<>('C', Format.CHANGES, Change::key, Change::write, Change::read);

  public static final ShuffleBatch<AttributedChange> ATTRIBUTED =
      new ShuffleBatch<>(
          'T',
          Format.ATTRIBUTED_CHANGES,
          attributed -> attributed.change().key(),
          AttributedChange::write,
          AttributedChange::read);
  public static final ShuffleBatch<PendingRequest> REQUESTS =
      new ShuffleBatch<>(
          'A',
          Format.REQUESTS,
          pending -> pending.request().key(),
          PendingRequest::write,
          PendingRequest::read);

  public static final ShuffleBatch<TrialEvent> TRIAL_EVENTS =
      new ShuffleBatch<>(
          'S',
          Format.TRIAL_EVENTS,
          TrialEvent::id,
          (event, out) -> event.write(TrialIds.write(event.id(), out)),
          in -> TrialEvent.read(TrialIds.read(in), in));

  public static final ShuffleBatch<ForgetNotice> FORGETS =
      new ShuffleBatch<>(
          'F', Format.FORGETS, ForgetNotice::key, ForgetNotice::write, ForgetNotice::read);

  public static final ShuffleBatch<PoolMessage> LESSONS =
      new ShuffleBatch<>(
          'L', Format.POOL_MESSAGES, PoolMessage::pool, PoolMessage::write, PoolMessage::read);

  public static final ShuffleBatch<PoolMessage> POOLS =
      new ShuffleBatch<>(
          'P', Format.POOL_MESSAGES, PoolMessage::pool, PoolMessage::write, PoolMessage::read);

  /** Rejects are spread by their records' places, so that no one shard gets a flood of them. */
  public static final ShuffleBatch<Reject> REJECTS =
      new ShuffleBatch<>(
          'R',
          Format.REJECTS,
          reject -> reject.partition() + "@" + reject.offset(),
          Rejects::write,
          Rejects::read);

  /** With the largest item added, a request of about 590 KB, a batch is still under 1 MB. */
  private static final int FULL_BYTES = 256 * 1024;

  /** Takes the batches. */
  public interface Sink {
    /** Sends one batch. The batches for one partition must arrive in order. */
    void send(int partition, byte[] batch);
  }

  private final char letter;
  private final Format format;
  private final Function<T, String> routedBy;
  private final BiConsumer<T, Packer> writer;
  private final Function<Unpacker, T> reader;

  private ShuffleBatch(
      char letter,
      Format format,
      Function<T, String> routedBy,
      BiConsumer<T, Packer> writer,
      Function<Unpacker, T> reader) {
    this.letter = letter;
    this.format = format;
    this.routedBy = routedBy;
    this.writer = writer;
    this.reader = reader;
  }

  /** Returns the partition that holds a key, or a trial id. */
  public static int partitionOf(String name, int partitions) {
    return Math.floorMod(StableHash.of(0, name), partitions);
  }

  /**
   * Returns a hash for use within a partition. Under the partitioner's own, its names are alike in
   * some bits.
   */
  public static long hashWithinPartition(String name) {
    return StableHash.of(1, name);
  }

  /** Sends each item to its own partition. */
  public void send(List<T> items, int partitions, Sink sink) {
    if (items.isEmpty()) {
      return;
    }
    @Nullable Packer[] open = new Packer[partitions];
    for (T item : items) {
      int partition = partitionOf(routedBy.apply(item), partitions);
      Packer batch = open[partition];
      if (batch == null) {
        batch = start();
        open[partition] = batch;
      }
      writer.accept(item, batch);
      if (batch.size() >= FULL_BYTES) {
        sink.send(partition, batch.toBytes());
        open[partition] = null;
      }
    }
    for (int partition = 0; partition < partitions; partition++) {
      Packer batch = open[partition];
      if (batch != null) {
        sink.send(partition, batch.toBytes());
      }
    }
  }

  /** Sends every item to every partition. */
  public void sendToAll(List<T> items, int partitions, Sink sink) {
    send(
        items,
        1,
        (only, batch) ->
            IntStream.range(0, partitions).forEach(partition -> sink.send(partition, batch)));
  }

  /** Packs items that are known to fit in one batch. */
  public byte[] pack(List<T> items) {
    Packer batch = start();
    items.forEach(item -> writer.accept(item, batch));
    return batch.toBytes();
  }

  public boolean isKindOf(byte[] batch) {
    return batch[1] == letter;
  }

  /**
   * Throws {@link NewerFormat} for a batch of another kind, which only a later release would send.
   */
  public List<T> unpack(byte[] batch) {
    Unpacker in = new Unpacker(format, batch);
    if (in.oneByte() != letter) {
      throw new NewerFormat("a kind of shuffle record");
    }
    return in.rest(reader);
  }

  private Packer start() {
    return Packer.of(format).oneByte(letter);
  }
}
