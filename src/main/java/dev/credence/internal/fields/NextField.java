package dev.credence.internal.fields;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A field that has followed another in some record. Producers write their fields in a few fixed
 * orders, so comparing the bytes that came before is quicker than finding a name's end and looking
 * it up. A wrong guess costs only time.
 */
final class NextField {
  private static final int MOST_FOLLOWERS = 4;

  /** The place of the field's value, if it is mapped. */
  final @Nullable Place place;

  /**
   * How many bytes lie between the value before and this one: the comma, the name, the colon and
   * any spaces.
   */
  final int length;

  private final byte[] bytes;
  private final long head;
  private final long headMask;
  private final long tail;
  private int followers;
  private @Nullable NextField follower;

  /** Another field that has followed the same one. */
  private @Nullable NextField rival;

  /**
   * What comes before the first field of the object that this field holds. Its place is the
   * object's.
   */
  private @Nullable NextField inside;

  NextField(byte[] bytes, @Nullable Place place) {
    this.bytes = bytes;
    this.place = place;
    length = bytes.length;
    head = Words.head(bytes, 0, length);
    headMask = length >= Long.BYTES ? -1 : (1L << (Byte.SIZE * length)) - 1;
    tail = Words.tail(bytes, 0, length);
  }

  /** Returns the known follower whose bytes are at a position. */
  @Nullable NextField followerAt(byte[] json, int position) {
    long word = Words.at(json, position);
    NextField guess = follower;
    while (guess != null
        && ((word & guess.headMask) != guess.head || !guess.endsAlike(json, position))) {
      guess = guess.rival;
    }
    return guess;
  }

  private boolean endsAlike(byte[] json, int position) {
    return length <= Long.BYTES
        || (Words.at(json, position + length - Long.BYTES) == tail
            && (length <= 2 * Long.BYTES
                || Arrays.equals(bytes, 0, length, json, position, position + length)));
  }

  /** Returns false once this has too many followers to be worth guessing among. */
  boolean hasRoom() {
    return followers < MOST_FOLLOWERS;
  }

  /** Remembers another follower, to be tried after the others, and returns it. */
  NextField add(NextField next) {
    followers++;
    if (follower == null) {
      follower = next;
    } else {
      NextField last = follower;
      while (last.rival != null) {
        last = last.rival;
      }
      last.rival = next;
    }
    return next;
  }

  /**
   * Returns the start of the object that this field holds. The items of a list may have different
   * places, and only one of those gets guesses.
   */
  @Nullable NextField inside(@Nullable Place object) {
    inside = inside != null ? inside : new NextField(new byte[0], object);
    return inside.place == object ? inside : null;
  }
}
