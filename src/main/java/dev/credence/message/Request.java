package dev.credence.message;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks for one decision.
 *
 * @param id comes back in the decision and seeds its draw; without it, a unique one is given
 * @param arms the arms to choose among; without them, the model's, or else those seen
 * @param stickyKey seeds the draw in place of the id, so that one user keeps one choice
 * @param explain whether the decision lists every choice with its probability
 * @param count how many different choices to draw, as the decision's slots; fewer come if fewer are
 *     left
 * @param exclude the arms or actions to leave out
 */
public record Request(
    String key,
    @Nullable String id,
    @Nullable List<String> arms,
    @Nullable String stickyKey,
    boolean explain,
    @Nullable Integer count,
    @Nullable List<String> exclude)
    implements Event {
  /** Checks the names, and puts the arms in name order with each once. */
  public Request {
    Limits.checkKey(requireNonNull(key));
    Limits.checkName("id", id);
    Limits.checkName("stickyKey", stickyKey);
    if (arms != null) {
      arms = Limits.checkArms(arms);
    }
    if (count != null && (count < 1 || count > Limits.SLOTS)) {
      throw new BadInput(Reason.BAD_FIELD, "count must be from 1 to " + Limits.SLOTS);
    }
    exclude = exclude == null || exclude.isEmpty() ? null : Limits.checkArms(exclude);
  }

  /** Asks for one choice, with none left out. */
  public Request(
      String key,
      @Nullable String id,
      @Nullable List<String> arms,
      @Nullable String stickyKey,
      boolean explain) {
    this(key, id, arms, stickyKey, explain, null, null);
  }

  /** Asks for a decision for a key. */
  public static Request of(String key) {
    return new Request(key, null, null, null, false);
  }

  /** Returns a copy with an id. */
  public Request withId(String id) {
    return new Request(key, id, arms, stickyKey, explain, count, exclude);
  }

  /** Returns a copy that chooses among these arms. */
  public Request withArms(List<String> arms) {
    return new Request(key, id, arms, stickyKey, explain, count, exclude);
  }

  /** Returns a copy with a sticky key. */
  public Request withStickyKey(String stickyKey) {
    return new Request(key, id, arms, stickyKey, explain, count, exclude);
  }

  /** Returns a copy whose decision lists every choice. */
  public Request explained() {
    return new Request(key, id, arms, stickyKey, true, count, exclude);
  }

  /** Returns a copy that asks for this many different choices. */
  public Request withCount(int slots) {
    return new Request(key, id, arms, stickyKey, explain, slots, exclude);
  }

  /** Returns a copy that leaves these out. */
  public Request excluding(List<String> names) {
    return new Request(key, id, arms, stickyKey, explain, count, names);
  }
}
