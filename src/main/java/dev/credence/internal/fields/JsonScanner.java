package dev.credence.internal.fields;

import static dev.credence.internal.fields.JsonStrings.GIVE_UP;
import static dev.credence.internal.fields.JsonStrings.at;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.message.Limits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A shortcut past Jackson, which takes most of an event's time. It accepts only what is plainly
 * valid JSON, and then fills the slots just as {@link JsonWalker} would. It gives up on anything
 * else, so Jackson alone says what is wrong with a value, and reads whatever is unusual. {@code
 * JsonScannerTest} holds the two to the same answers.
 *
 * <p>Each method takes the position at which something starts, and returns the one after it.
 */
final class JsonScanner {
  private static final int DEEPEST = Limits.NESTING / 2;
  private static final int MOST_DIGITS = 16;

  /**
   * What is remembered of the fields' order is bounded, and is dropped once it has long stopped
   * fitting.
   */
  private static final int MOST_FIELDS_REMEMBERED = 1000;

  private static final int LONGEST_REMEMBERED = 100;
  private static final int MISSES_BEFORE_FORGETTING = 1_000_000;

  private final FieldValues values;
  private NextField start = new NextField(new byte[0], null);
  private int remembered;
  private int misses;

  JsonScanner(FieldValues values) {
    this.values = values;
  }

  /**
   * Reads a part of an array. Returns false if it gives up, which may leave some slots filled. It
   * looks past the part's end where that is quicker, and gives up on a value that goes past it.
   */
  boolean scan(byte[] json, int from, int to) {
    values.clear();
    if (values.keepsOtherNames) {
      values.otherNames.clear();
    }
    if (misses > MISSES_BEFORE_FORGETTING) {
      start = new NextField(new byte[0], null);
      remembered = 0;
      misses = 0;
    }
    int position = spaces(json, from);
    int first = at(json, position);
    if (first == '"' || first == '[' || first == 'n') {
      return false;
    }
    int end =
        first == '{'
            ? object(json, position, values.root, values.keepsOtherNames ? null : start, 0)
            : value(json, position, values.bare, null, 0);
    return end == to || (end != GIVE_UP && end < to && spaces(json, end) >= to);
  }

  private static int spaces(byte[] json, int from) {
    int position = from;
    for (int next = at(json, position);
        next <= ' ' && (next == ' ' || next == '\n' || next == '\t' || next == '\r'); ) {
      next = at(json, ++position);
    }
    return position;
  }

  /**
   * With no place, it only checks the object. The holder is the field whose value this is, if that
   * is remembered.
   */
  private int object(
      byte[] json, int from, @Nullable Place object, @Nullable NextField holder, int depth) {
    NextField last = holder == null ? null : holder.inside(object);
    int position = from + 1;
    int fields = 0;
    for (; at(json, position) != '}'; fields++) {
      NextField field = last == null ? null : last.followerAt(json, position);
      Place place;
      if (field != null) {
        place = field.place;
        position += field.length;
      } else {
        int next = spaces(json, position);
        if (at(json, next) == '}') {
          position = next;
          break;
        }
        int name =
            fields == 0 ? next : at(json, next) == ',' ? spaces(json, next + 1) : json.length;
        int nameEnd = at(json, name) == '"' ? JsonStrings.nameEnd(json, name + 1) : GIVE_UP;
        int colon = nameEnd == GIVE_UP ? json.length : spaces(json, nameEnd + 1);
        if (at(json, colon) != ':') {
          return GIVE_UP;
        }
        place = placeOf(json, name + 1, nameEnd, object);
        int valueStart = spaces(json, colon + 1);
        field = last == null ? null : remember(last, json, position, valueStart, place);
        position = valueStart;
      }
      // Most values are strings that nothing reads, and they are passed over without a call.
      position =
          place == null && at(json, position) == '"'
              ? JsonScalars.stringEnd(json, position)
              : value(json, position, place, field, depth);
      if (position == GIVE_UP) {
        return GIVE_UP;
      }
      last = field;
    }
    if (object != null) {
      values.putObject(object, fields);
    }
    return position + 1;
  }

  private @Nullable Place placeOf(byte[] json, int from, int to, @Nullable Place object) {
    Place place = object == null ? null : object.field(json, from, to);
    if (values.keepsOtherNames && place == null && object == values.root) {
      values.otherNames.add(new String(json, from, to - from, UTF_8));
    }
    return place;
  }

  private @Nullable NextField remember(
      NextField last, byte[] json, int from, int to, @Nullable Place place) {
    misses++;
    if (remembered == MOST_FIELDS_REMEMBERED || to - from > LONGEST_REMEMBERED || !last.hasRoom()) {
      return null;
    }
    remembered++;
    return last.add(new NextField(Arrays.copyOfRange(json, from, to), place));
  }

  private int array(
      byte[] json, int from, @Nullable Place array, @Nullable NextField holder, int depth) {
    if (array != null) {
      values.putList(array, false);
    }
    int position = spaces(json, from + 1);
    for (int index = 0; index > 0 || at(json, position) != ']'; index++) {
      position = value(json, position, array == null ? null : array.item(index), holder, depth);
      if (position == GIVE_UP) {
        return GIVE_UP;
      }
      if (array != null) {
        values.endItem(array);
      }
      position = spaces(json, position);
      if (at(json, position) != ',') {
        break;
      }
      position = spaces(json, position + 1);
    }
    return at(json, position) == ']' ? position + 1 : GIVE_UP;
  }

  private int value(
      byte[] json, int from, @Nullable Place place, @Nullable NextField holder, int depth) {
    int first = at(json, from);
    if (first <= ' ') {
      // The field that was guessed had fewer spaces after its colon.
      int next = spaces(json, from);
      return next == from ? GIVE_UP : value(json, next, place, holder, depth);
    }
    if (place != null && values.isFilled(place)) {
      return GIVE_UP;
    }
    if (first == '"') {
      return place == null ? JsonScalars.stringEnd(json, from) : string(json, from, place);
    }
    if (first <= '9') {
      return place == null ? JsonScalars.numberEnd(json, from) : number(json, from, place);
    }
    if (first == '{' || first == '[') {
      return depth == DEEPEST
          ? GIVE_UP
          : first == '{'
              ? object(json, from, place, holder, depth + 1)
              : array(json, from, place, holder, depth + 1);
    }
    if (place != null && first == 'n') {
      values.putNull(place);
    } else if (place != null) {
      values.putWord(place, first == 't' ? "true" : "false");
    }
    return JsonScalars.wordEnd(json, from);
  }

  private int string(byte[] json, int from, Place place) {
    int plainEnd = JsonStrings.plainEnd(json, from + 1);
    if (at(json, plainEnd) == '"') {
      values.putString(place, json, from + 1, plainEnd);
      return plainEnd + 1;
    }
    int end = JsonScalars.stringEnd(json, from);
    if (end != GIVE_UP) {
      values.putString(
          place, JsonStrings.unescape(new String(json, from + 1, end - from - 2, UTF_8)));
    }
    return end;
  }

  /** A number keeps its spelling, which for a short whole one is also that of its value. */
  private int number(byte[] json, int from, Place place) {
    int wholeEnd = JsonScalars.wholeEnd(json, from);
    if (wholeEnd != GIVE_UP
        && wholeEnd - from <= MOST_DIGITS
        && !JsonScalars.goesOn(json, wholeEnd)) {
      values.putWhole(place, JsonScalars.whole(json, from, wholeEnd));
      return wholeEnd;
    }
    int end = JsonScalars.numberEnd(json, from);
    if (end != GIVE_UP) {
      values.putWord(place, new String(json, from, end - from, UTF_8));
    }
    return end;
  }
}
