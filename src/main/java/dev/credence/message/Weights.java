package dev.credence.message;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key's choices with their probabilities: all that a {@link Picker} needs.
 *
 * @param goal {@code max} or {@code min} for arms, and absent for actions
 * @param choices arms in name order, or actions in the order configured
 */
public record Weights(String key, Instant time, @Nullable String goal, List<Choice> choices) {
  /** Prepares to draw locally. With the service's seed, draws agree with the service's. */
  public Picker picker(long seed) {
    return new Picker(seed, key, choices);
  }
}
