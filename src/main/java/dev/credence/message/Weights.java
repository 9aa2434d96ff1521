package dev.credence.message;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key's choices with their probabilities: all that a {@link Picker} needs.
 *
 * @param goal {@code max} or {@code min} for arms, and absent for actions
 * @param choices arms in name order, or actions in the order configured
 * @param winner the arm whose expected loss is under the tolerance, once no arm is new
 */
public record Weights(
    String key,
    Instant time,
    @Nullable String goal,
    List<Choice> choices,
    @Nullable String winner) {
  /**
   * Prepares to draw locally. With the service's seed, draws agree with the service's. Throws
   * {@link BadInput} if every arm is paused.
   */
  public Picker picker(long seed) {
    return new Picker(seed, key, choices);
  }
}
