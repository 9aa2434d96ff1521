package dev.credence.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.credence.message.Reject;
import dev.credence.message.StableHash;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Packs the items bound for one partition into few records, since Kafka's cost is by the record.
 */
public final class Parcel {
  /** Takes the parcels. */
  public interface Sink {
    /** Sends one parcel. Parcels for one partition must arrive in order. */
    void send(int partition, byte[] parcel);
  }

  /** With the largest item added, a request of about 330 KB, a parcel is still far under 1 MB. */
  private static final int FULL_BYTES = 256 * 1024;

  /** The letter that follows the version, and says what a parcel holds. */
  private static final Map<Format, Character> LETTERS =
      Map.of(
          Format.CHANGES,
          'C',
          Format.REQUESTS,
          'A',
          Format.TRIAL_EVENTS,
          'S',
          Format.REJECTS,
          'R',
          Format.FORGETS,
          'F');

  private Parcel() {}

  /** Returns the partition that holds a key, or a trial id. */
  public static int partitionOf(String name, int partitions) {
    return Math.floorMod(StableHash.of(0, name), partitions);
  }

  static void ofChanges(List<Change> changes, int partitions, Sink sink) {
    pack(Format.CHANGES, changes, Change::key, Change::write, partitions, sink);
  }

  /** Packs changes that are known to fit in one parcel. */
  static byte[] whole(List<Change> changes) {
    Packer parcel = start(Format.CHANGES);
    changes.forEach(change -> change.write(parcel));
    return parcel.toBytes();
  }

  static void ofAsks(List<Ask> asks, int partitions, Sink sink) {
    pack(Format.REQUESTS, asks, ask -> ask.request().key(), Ask::write, partitions, sink);
  }

  static void ofSightings(List<Sighting> sightings, int partitions, Sink sink) {
    pack(
        Format.TRIAL_EVENTS,
        sightings,
        Sighting::id,
        (seen, out) -> seen.write(out.text(seen.id())),
        partitions,
        sink);
  }

  /** Rejects take the shuffle too, so that one stage has all the outputs. */
  public static void ofRejects(List<Reject> rejects, int partitions, Sink sink) {
    pack(Format.REJECTS, rejects, Reject::reason, Parcel::write, partitions, sink);
  }

  /** Returns true if a parcel is for {@link #rejects}, and not for a shard. */
  public static boolean holdsRejects(byte[] parcel) {
    return holds(Format.REJECTS, parcel);
  }

  /** Returns the rejects in a parcel. */
  public static List<Reject> rejects(byte[] parcel) {
    return unpack(Format.REJECTS, parcel, Parcel::readReject);
  }

  private static void write(Reject reject, Packer out) {
    out.text(reject.reason()).text(reject.message()).text(reject.value()).text(reject.topic());
    out.number(requireNonNullElse(reject.partition(), 0))
        .number(requireNonNullElse(reject.offset(), 0L));
  }

  private static Reject readReject(Unpacker in) {
    String reason = in.text();
    String message = in.text();
    String value = in.optionalText();
    Origin origin = Origin.read(in);
    return origin.topic().isEmpty()
        ? new Reject(reason, message, null, null, null, value)
        : new Reject(reason, message, origin.topic(), origin.partition(), origin.offset(), value);
  }

  static boolean holdsAsks(byte[] parcel) {
    return holds(Format.REQUESTS, parcel);
  }

  static List<Change> changes(byte[] parcel) {
    return unpack(Format.CHANGES, parcel, Change::read);
  }

  static List<Ask> asks(byte[] parcel) {
    return unpack(Format.REQUESTS, parcel, Ask::read);
  }

  static List<Sighting> sightings(byte[] parcel) {
    return unpack(Format.TRIAL_EVENTS, parcel, in -> Sighting.read(in.text(), in));
  }

  private static <T> void pack(
      Format kind,
      List<T> items,
      Function<T, String> name,
      BiConsumer<T, Packer> writer,
      int partitions,
      Sink sink) {
    if (items.isEmpty()) {
      return;
    }
    @Nullable Packer[] open = new Packer[partitions];
    for (T item : items) {
      int partition = partitionOf(name.apply(item), partitions);
      Packer parcel = open[partition];
      if (parcel == null) {
        parcel = start(kind);
        open[partition] = parcel;
      }
      writer.accept(item, parcel);
      if (parcel.size() >= FULL_BYTES) {
        sink.send(partition, parcel.toBytes());
        open[partition] = null;
      }
    }
    for (int partition = 0; partition < partitions; partition++) {
      Packer parcel = open[partition];
      if (parcel != null) {
        sink.send(partition, parcel.toBytes());
      }
    }
  }

  private static <T> List<T> unpack(Format kind, byte[] parcel, Function<Unpacker, T> reader) {
    Unpacker in = new Unpacker(kind, parcel);
    if (in.oneByte() != letter(kind)) {
      throw new IllegalStateException(
          "an internal topic holds a record that does not belong there");
    }
    return in.rest(reader);
  }

  /** Every attributor gets every forget, since any of them may hold the key's trials. */
  static void ofForgets(List<Forgetting> forgets, int partitions, Sink sink) {
    pack(
        Format.FORGETS,
        forgets,
        Forgetting::key,
        Forgetting::write,
        1,
        (only, parcel) ->
            IntStream.range(0, partitions).forEach(partition -> sink.send(partition, parcel)));
  }

  static List<Forgetting> forgets(byte[] parcel) {
    return unpack(Format.FORGETS, parcel, Forgetting::read);
  }

  static boolean holds(Format kind, byte[] parcel) {
    return parcel[1] == letter(kind);
  }

  private static Packer start(Format kind) {
    return Packer.of(kind).oneByte(letter(kind));
  }

  private static char letter(Format kind) {
    return requireNonNull(LETTERS.get(kind));
  }
}
