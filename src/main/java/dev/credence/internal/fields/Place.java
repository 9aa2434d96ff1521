package dev.credence.internal.fields;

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

  /** The slots that are filled again for each item of a list here. */
  int[] itemSlots = {};

  final Texts texts = new Texts();
  private final Map<String, Place> fields = new HashMap<>();
  private final Map<Integer, Place> byIndex = new HashMap<>();
  private @Nullable Place anyItem;

  /** Returns the pointer for a source, which is a pointer already or the name of a field. */
  public static String pointer(String source) {
    return source.startsWith("/") ? source : JsonPointer.empty().appendProperty(source).toString();
  }

  /** Makes the value at a pointer fill a slot. */
  void add(String pointer, int slot) {
    if (pointer.isEmpty()) {
      slots = with(slots, slot);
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
    Place inside = fields.computeIfAbsent(name, unused -> new Place());
    if (INDEX.matcher(name).matches()) {
      byIndex.put(Integer.valueOf(name), inside);
    }
    inside.add(rest, slot);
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
