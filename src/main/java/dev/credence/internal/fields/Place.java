package dev.credence.internal.fields;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonPointer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A place in a record that some mapping reads: the slots that its value fills, and the places
 * inside it. A decoder skips whatever has no place.
 */
public final class Place {
  /** In a JSON Pointer, this step stands for each item of a list. No field's name is escaped so. */
  public static final String EACH_ITEM = "/~*";

  private static final Pattern INDEX = Pattern.compile("0|[1-9]\\d{0,8}");

  int[] slots = {};

  /** The slots as {@link FieldValues#bitOf} gives them. */
  long bits;

  /** The slots that are filled again for each item of a list here. */
  int[] itemSlots = {};

  final Texts texts = new Texts();
  private final Map<String, Place> fields = new HashMap<>();
  private final Map<Integer, Place> byIndex = new HashMap<>();
  private @Nullable Place anyItem;

  /**
   * The same fields in an open table, which is at most a quarter full, to be found by their names'
   * bytes.
   */
  private @Nullable BytesKey<Place>[] byBytes = newTable(1);

  private int tableBits = 1;

  /** Returns the pointer for a source, which is a pointer already or the name of a field. */
  public static String pointer(String source) {
    return source.startsWith("/") ? source : JsonPointer.empty().appendProperty(source).toString();
  }

  /** Makes the value at a pointer fill a slot. */
  void add(String pointer, int slot) {
    if (pointer.isEmpty()) {
      slots = with(slots, slot);
      bits |= FieldValues.bitOf(slot);
      return;
    }
    int end = (pointer + "/").indexOf('/', 1);
    String step = pointer.substring(0, end);
    String rest = pointer.substring(end);
    if (step.equals(EACH_ITEM)) {
      itemSlots = with(itemSlots, slot);
      anyItem = anyItem == null ? new Place() : anyItem;
      anyItem.add(rest, slot);
      byIndex.values().forEach(item -> item.add(rest, slot));
      return;
    }
    String name = JsonPointer.compile(step).getMatchingProperty();
    Place inside = fields.computeIfAbsent(name, _ -> new Place());
    if (INDEX.matcher(name).matches()) {
      byIndex.put(Integer.valueOf(name), inside);
    }
    inside.add(rest, slot);
    index();
  }

  private void index() {
    tableBits = Integer.SIZE - Integer.numberOfLeadingZeros(4 * fields.size());
    byBytes = newTable(tableBits);
    // A name that is half of a surrogate pair has no bytes of its own.
    fields.keySet().stream()
        .filter(name -> UTF_8.newEncoder().canEncode(name))
        .map(name -> BytesKey.of(name.getBytes(UTF_8), requireNonNull(fields.get(name))))
        .forEach(entry -> {
          int slot = BytesKey.hash(entry.head(), entry.tail(), tableBits);
          while (byBytes[slot] != null) {
            slot = (slot + 1) & (byBytes.length - 1);
          }
          byBytes[slot] = entry;
        });
  }

  @SuppressWarnings("unchecked")
  private static @Nullable BytesKey<Place>[] newTable(int bits) {
    return (BytesKey<Place>[]) new BytesKey<?>[1 << bits];
  }

  /** Returns the field whose name has these bytes in UTF-8. */
  @Nullable Place field(byte[] bytes, int from, int to) {
    long head = Words.head(bytes, from, to);
    long tail = Words.tail(bytes, from, to);
    for (int slot = BytesKey.hash(head, tail, tableBits);
        ;
        slot = (slot + 1) & (byBytes.length - 1)) {
      BytesKey<Place> entry = byBytes[slot];
      if (entry == null || entry.matches(head, tail, bytes, from, to)) {
        return entry == null ? null : entry.value();
      }
    }
  }

  private static int[] with(int[] slots, int slot) {
    return IntStream.concat(Arrays.stream(slots), IntStream.of(slot)).toArray();
  }

  public @Nullable Place field(String name) {
    return fields.get(name);
  }

  public @Nullable Place item(int index) {
    return byIndex.isEmpty() ? anyItem : byIndex.getOrDefault(index, anyItem);
  }

  boolean hasInside() {
    return anyItem != null || !fields.isEmpty();
  }

  void forEachSlot(IntConsumer action) {
    IntStream.concat(Arrays.stream(slots), Arrays.stream(itemSlots)).forEach(action);
    fields.values().forEach(inside -> inside.forEachSlot(action));
  }
}
