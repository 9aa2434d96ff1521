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
  private static final int MOST_DIGITS = 18;
  private static final long TRUE = 0x65757274L;
  private static final long FALSE = 0x65736c6166L;
  private static final long NULL = 0x6c6c756eL;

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
   * Reads from a byte to the array's end. Returns false if it gives up, which may leave some slots
   * filled.
   */
  boolean scan(byte[] json, int from) {
    values.clear();
    values.otherNames.clear();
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
    return end != GIVE_UP && spaces(json, end) == json.length;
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
    for (int fields = 0; ; fields++) {
      NextField field = last == null ? null : last.followerAt(json, position);
      Place place;
      int valueStart;
      if (field != null) {
        place = field.place;
        valueStart = position + field.length;
      } else {
        int next = spaces(json, position);
        if (at(json, next) == '}') {
          if (object != null) {
            values.putObject(object, fields);
          }
          return next + 1;
        }
        int name =
            fields == 0 ? next : at(json, next) == ',' ? spaces(json, next + 1) : json.length;
        int nameEnd = at(json, name) == '"' ? JsonStrings.nameEnd(json, name + 1) : GIVE_UP;
        int colon = nameEnd == GIVE_UP ? json.length : spaces(json, nameEnd + 1);
        if (at(json, colon) != ':') {
          return GIVE_UP;
        }
        place = placeOf(json, name + 1, nameEnd, object);
        valueStart = colon + 1;
        field = last == null ? null : remember(last, json, position, valueStart, place);
      }
      position = value(json, spaces(json, valueStart), place, field, depth);
      if (position == GIVE_UP) {
        return GIVE_UP;
      }
      last = field;
    }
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
    if (place != null && values.isFilled(place)) {
      return GIVE_UP;
    }
    int first = at(json, from);
    if (first == '"') {
      return string(json, from + 1, place);
    }
    if (first <= '9') {
      return number(json, from, place);
    }
    if (first == '{' || first == '[') {
      return depth == DEEPEST
          ? GIVE_UP
          : first == '{'
              ? object(json, from, place, holder, depth + 1)
              : array(json, from, place, holder, depth + 1);
    }
    return word(json, from, place);
  }

  private int string(byte[] json, int from, @Nullable Place place) {
    int end = JsonStrings.plainEnd(json, from);
    if (at(json, end) == '"') {
      if (place != null) {
        values.putString(place, json, from, end);
      }
      return end + 1;
    }
    end = JsonStrings.end(json, end, true);
    if (end == GIVE_UP) {
      return GIVE_UP;
    }
    if (place != null) {
      values.putString(place, JsonStrings.unescape(new String(json, from, end - from, UTF_8)));
    }
    return end + 1;
  }

  private int word(byte[] json, int from, @Nullable Place place) {
    long word = Words.at(json, from);
    boolean isFalse = (word & 0xFF_FFFF_FFFFL) == FALSE;
    boolean isNull = (int) word == NULL;
    if (!isFalse && !isNull && (int) word != TRUE) {
      return GIVE_UP;
    }
    if (place != null && isNull) {
      values.putNull(place);
    } else if (place != null) {
      values.putWord(place, isFalse ? "false" : "true");
    }
    return from + (isFalse ? "false".length() : "true".length());
  }

  private int number(byte[] json, int from, @Nullable Place place) {
    int first = at(json, from) == '-' ? from + 1 : from;
    int wholeEnd = digits(json, first);
    if (wholeEnd == GIVE_UP || (json[first] == '0' && wholeEnd > first + 1)) {
      return GIVE_UP;
    }
    int end = at(json, wholeEnd) == '.' ? digits(json, wholeEnd + 1) : wholeEnd;
    if (end != GIVE_UP && (at(json, end) | 0x20) == 'e') {
      end = digits(json, at(json, end + 1) == '+' || at(json, end + 1) == '-' ? end + 2 : end + 1);
    }
    if (place == null || end == GIVE_UP) {
      return end;
    }
    // A number keeps its spelling, which for these is also that of its value.
    if (first == from && end == wholeEnd && end - from <= MOST_DIGITS) {
      values.putWhole(place, whole(json, from, end));
    } else {
      values.putWord(place, new String(json, from, end - from, UTF_8));
    }
    return end;
  }

  /** Passes over one digit or more. */
  private static int digits(byte[] json, int from) {
    for (int position = from; ; position += Long.BYTES) {
      // This turns the digits into the bytes from 0 to 9, and the sum then sets the top bit of
      // every other.
      long word = Words.at(json, position) ^ 0x3030303030303030L;
      long others = ((word + 0x7676767676767676L) | word) & 0x8080808080808080L;
      if (others != 0) {
        int end = position + Long.numberOfTrailingZeros(others) / Byte.SIZE;
        return end == from ? GIVE_UP : end;
      }
    }
  }

  private static long whole(byte[] json, int from, int to) {
    long number = 0;
    for (int position = from; position < to; position++) {
      number = 10 * number + (json[position] - '0');
    }
    return number;
  }
}
