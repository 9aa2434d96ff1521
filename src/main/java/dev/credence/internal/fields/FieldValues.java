package dev.credence.internal.fields;

import static java.util.Objects.requireNonNull;

import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values of one record at the sources that mappings read, each in its slot. A decoder fills it
 * anew for each record.
 */
public final class FieldValues {
  /** What kind of value a slot holds. */
  public enum Kind {
    ABSENT,
    NULL,
    /** Text, a number, a boolean or a time. */
    SCALAR,
    LIST,
    OBJECT
  }

  /** Where the record came from, which decides how its numbers may be spelt. */
  public enum Dialect {
    JSON,
    COMMA_DELIMITER,
    OTHER_DELIMITER
  }

  /** The slot of a value that is a bare scalar and not an object. */
  public static final int BARE = 0;

  /** A source that starts with this is one of a Kafka record's headers. */
  public static final String HEADER = "header:";

  private record Fields(int count) {}

  /**
   * For each item, the contents of the list's slots for items. If it has none, it may stand for a
   * list that was never set.
   */
  @SuppressWarnings("ArrayRecordComponent")
  private record Items(int[] slots, List<@Nullable Object[]> contents, boolean omittedIfEmpty) {}

  /** The value of a field that Protobuf left out because it was the default. */
  private record Omitted(String text) {}

  public final List<String> sources;
  public final Dialect dialect;
  public final Place root = new Place();
  final Place bare = new Place();

  /** The record's fields that no mapping reads. They are kept only where it may be a request. */
  public final List<String> otherNames = new ArrayList<>();

  public final boolean keepsOtherNames;

  /** A scalar is held as a string, a long or an instant, whichever its format has. */
  private final @Nullable Object[] contents;

  /** The bits of the slots that have been written since the last clearing. Most stay empty. */
  private long written;

  public FieldValues(Collection<String> read, Dialect dialect, boolean keepsOtherNames) {
    this.dialect = dialect;
    this.keepsOtherNames = keepsOtherNames;
    sources = Stream.concat(Stream.of(""), read.stream()).distinct().toList();
    contents = new Object[sources.size()];
    bare.add("", BARE);
    // An item that is read by its index is one of all the items too, so its place must exist first.
    sources.stream()
        .filter(source -> !source.isEmpty() && !source.startsWith(HEADER))
        .sorted(Comparator.comparing(source -> source.contains(Place.EACH_ITEM)))
        .forEach(source -> root.add(Place.pointer(source), sources.indexOf(source)));
  }

  /** Makes a source be found inside a wrapper too. */
  public void alsoWithin(String wrapper, String source) {
    root.add(wrapper + Place.pointer(source), sources.indexOf(source));
  }

  public void clear() {
    for (; written != 0; written &= written - 1) {
      int first = Long.numberOfTrailingZeros(written);
      if (first == Long.SIZE - 1) {
        Arrays.fill(contents, first, contents.length, null);
      }
      contents[first] = null;
    }
  }

  /** Returns a bit for a slot. The slots from 63 on share the last. */
  public static long bitOf(int slot) {
    return 1L << Math.min(slot, Long.SIZE - 1);
  }

  /** Returns false if the slots with these bits are surely all empty. */
  public boolean mayHoldAny(long bits) {
    return (written & bits) != 0;
  }

  void clear(Place place) {
    place.forEachSlot(slot -> contents[slot] = null);
  }

  public void set(int slot, String text) {
    contents[slot] = text;
    written |= bitOf(slot);
  }

  private void put(Place place, Object content) {
    written |= place.bits;
    if (place.slots.length == 1) {
      // A loop would cost several times as much as this, which is nearly always enough.
      contents[place.slots[0]] = content;
      return;
    }
    for (int slot : place.slots) {
      contents[slot] = content;
    }
  }

  /** Puts a text that is no more than that, such as a name or the spelling of a number. */
  public void putWord(Place place, String word) {
    put(place, word);
  }

  /**
   * Puts a string. Where a pointer goes on into it, and it holds JSON, that is read in its place.
   */
  public void putString(Place place, String text) {
    if (!place.hasInside() || !new JsonWalker(this).walkInside(place, text)) {
      put(place, text);
    }
  }

  public void putString(Place place, byte[] utf8, int from, int to) {
    putString(place, place.texts.of(utf8, from, to));
  }

  /** Puts bytes as the string that they spell or, if they spell none, in hexadecimal. */
  public void putBytes(Place place, byte[] bytes, int from, int to) {
    try {
      putString(place, bytes, from, to);
    } catch (BadInput notText) {
      put(place, HexFormat.of().formatHex(bytes, from, to));
    }
  }

  public void putWhole(Place place, long number) {
    put(place, number);
  }

  public void putTime(Place place, Instant time) {
    put(place, time);
  }

  public void putNull(Place place) {
    put(place, Kind.NULL);
  }

  /**
   * Notes that the schema has a field here, and the record has left it unset. It reads as absent.
   */
  public void putUnset(Place place) {
    put(place, Kind.ABSENT);
  }

  /** Gives a place the value of another. */
  public void copy(Place from, Place to) {
    if (from.slots.length > 0 && contents[from.slots[0]] != null) {
      put(to, contents[from.slots[0]]);
    }
  }

  /** Returns what puts the default of a field that was left out. */
  public Runnable omitted(Place place, String text) {
    Omitted content = new Omitted(text);
    return () -> put(place, content);
  }

  public void putObject(Place place, int fields) {
    if (place.slots.length > 0) {
      put(place, new Fields(fields));
    }
  }

  /** Starts a list. Call {@link #endItem} after each of its items. */
  public void putList(Place place, boolean omittedIfEmpty) {
    put(place, new Items(place.itemSlots, new ArrayList<>(), omittedIfEmpty));
  }

  /** Moves what an item has filled to its list. */
  public void endItem(Place list) {
    if (list.slots.length > 0 && contents[list.slots[0]] instanceof Items items) {
      @Nullable Object[] item = new Object[items.slots.length];
      for (int i = 0; i < item.length; i++) {
        item[i] = contents[items.slots[i]];
        contents[items.slots[i]] = null;
      }
      items.contents.add(item);
    }
  }

  boolean isFilled(Place place) {
    return mayHoldAny(place.bits) && contents[place.slots[0]] != null;
  }

  void checkIsFirst(Place place) {
    if (isFilled(place)) {
      throw new BadInput(
          Reason.BAD_JSON,
          "the field " + BadInput.quote(sources.get(place.slots[0])) + " is given twice");
    }
  }

  public Kind kind(int slot) {
    Object content = contents[slot];
    if (content == null) {
      return Kind.ABSENT;
    }
    return content instanceof Items
        ? Kind.LIST
        : content instanceof Fields
            ? Kind.OBJECT
            : content instanceof Kind kind ? kind : Kind.SCALAR;
  }

  /** Returns true if a slot holds something other than null. */
  public boolean hasValue(int slot) {
    return contents[slot] != null && !(contents[slot] instanceof Kind);
  }

  /** Returns true if the record has a field for a slot, but no value in it. */
  public boolean isNull(int slot) {
    return contents[slot] instanceof Kind;
  }

  /** Returns the value as a message would show it; empty if it is absent. */
  public String text(int slot) {
    Object content = contents[slot];
    if (content instanceof String text) {
      return text;
    }
    return switch (kind(slot)) {
      case ABSENT -> "";
      case NULL -> "null";
      case LIST -> "[...]";
      case OBJECT -> "{...}";
      case SCALAR -> content instanceof Omitted omitted ? omitted.text : String.valueOf(content);
    };
  }

  /** Returns the value if it is held as a string. */
  public @Nullable String string(int slot) {
    return contents[slot] instanceof String text ? text : null;
  }

  /** Returns the value if its format says that it is a whole number. */
  public @Nullable Long whole(int slot) {
    return contents[slot] instanceof Long number ? number : null;
  }

  /** Returns the value if its format says that it is a time. */
  public @Nullable Instant time(int slot) {
    return contents[slot] instanceof Instant time ? time : null;
  }

  public boolean isOmitted(int slot) {
    return contents[slot] instanceof Omitted
        || (contents[slot] instanceof Items items
            && items.omittedIfEmpty
            && items.contents.isEmpty());
  }

  /** Returns how many fields an object has, or how many items a list. */
  public int size(int slot) {
    return contents[slot] instanceof Items items
        ? items.contents.size()
        : contents[slot] instanceof Fields fields ? fields.count : 0;
  }

  /** Fills the slots for a list's items from one of them. */
  public void enter(int list, int index) {
    Items items = (Items) requireNonNull(contents[list]);
    @Nullable Object[] item = items.contents.get(index);
    for (int i = 0; i < item.length; i++) {
      contents[items.slots[i]] = item[i];
      written |= bitOf(items.slots[i]);
    }
  }

  public boolean anyText(Predicate<String> test) {
    return anyText(contents, test);
  }

  private static boolean anyText(@Nullable Object[] among, Predicate<String> test) {
    return Arrays.stream(among)
        .anyMatch(content ->
            content instanceof Items items
                ? items.contents.stream().anyMatch(item -> anyText(item, test))
                : content instanceof String text && test.test(text));
  }
}
