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
 */
public record Request(
    String key,
    @Nullable String id,
    @Nullable List<String> arms,
    @Nullable String stickyKey,
    boolean explain)
    implements Event {
  /** Checks the names, and puts the arms in name order with each once. */
  public Request {
    Limits.checkKey(requireNonNull(key));
    Limits.checkName("id", id);
    Limits.checkName("stickyKey", stickyKey);
    if (arms != null) {
      arms = Limits.checkArms(arms);
    }
  }

  /** Asks for a decision for a key. */
  public static Request of(String key) {
    return new Request(key, null, null, null, false);
  }

  /** Returns a copy with an id. */
  public Request withId(String id) {
    return new Request(key, id, arms, stickyKey, explain);
  }

  /** Returns a copy that chooses among these arms. */
  public Request withArms(List<String> arms) {
    return new Request(key, id, arms, stickyKey, explain);
  }

  /** Returns a copy with a sticky key. */
  public Request withStickyKey(String stickyKey) {
    return new Request(key, id, arms, stickyKey, explain);
  }

  /** Returns a copy whose decision lists every choice. */
  public Request explained() {
    return new Request(key, id, arms, stickyKey, true);
  }
}
