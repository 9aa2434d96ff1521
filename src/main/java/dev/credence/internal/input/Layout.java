package dev.credence.internal.input;

import dev.credence.internal.fields.FieldValues;
import dev.credence.internal.fields.Place;
import org.jspecify.annotations.Nullable;

/**
 * Where in a record a mapping finds its events.
 *
 * @param each the list that has an event for each item
 * @param debezium whether a record is a change to a table's row
 * @param row the pointer that sources start from: in a change, to the row before it or after it
 */
public record Layout(@Nullable String each, boolean debezium, String row) {
  /** One event, with its sources counted from the top of the record. */
  public static final Layout PLAIN = new Layout(null, false, "");

  /**
   * Returns true if a source lies within the item, as {@code ./id} does. A lone dot is the item
   * itself.
   */
  public static boolean isInItem(String source) {
    return source.equals(".") || source.startsWith("./");
  }

  Layout inRow(String pointer) {
    return new Layout(each, false, pointer);
  }

  /** Returns where in the whole record a source is. */
  String locate(String source) {
    if (each != null && isInItem(source)) {
      return Place.pointer(locate(each))
          + Place.EACH_ITEM
          + (source.equals("./") ? "" : source.substring(1));
    }
    return row.isEmpty() || source.startsWith(FieldValues.HEADER)
        ? source
        : row + Place.pointer(source);
  }
}
