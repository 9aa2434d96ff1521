package dev.credence.message;

import dev.credence.probability.Discrete;
import java.util.List;

/**
 * Draws from a key's choices. A draw is a function of the seed, the key, the id and the choices, so
 * it is the same on every machine. Keep one until the weights change; it is safe to share.
 */
public final class Picker {
  private final long keyHash;

  /**
   * This hash includes the choices' names, so that an id draws independently when it comes again
   * with other choices.
   */
  private final long choicesHash;

  private final List<Choice> choices;
  private final Discrete indexes;

  /** Prepares to draw from these choices. Throws {@link BadInput} if none has any probability. */
  public Picker(long seed, String key, List<Choice> choices) {
    if (choices.stream().noneMatch(choice -> choice.probability() > 0)) {
      throw new BadInput(
          Reason.NO_CHOICES,
          "the key %s has nothing to choose: every arm is paused, excluded or has a share of 0"
              .formatted(BadInput.quote(key)));
    }
    this.keyHash = StableHash.of(seed, key);
    this.choices = List.copyOf(choices);
    long hash = keyHash;
    for (Choice choice : choices) {
      hash = StableHash.of(hash, choice.choice());
    }
    choicesHash = hash;
    indexes =
        Discrete.of(
            choices.stream().mapToLong(c -> Math.round(c.probability() * 0x1p52)).toArray());
  }

  /** Returns what is drawn from. */
  public List<Choice> choices() {
    return choices;
  }

  /** Draws for a request's id, in O(1). */
  public Choice pick(String id) {
    return choices.get(indexes.sampleIndex(StableHash.generator(StableHash.of(choicesHash, id))));
  }

  /**
   * Draws for a sticky key, such as a user, in O(choices). When the weights move by a total
   * variation of d, at most a share 2d of sticky keys change their choice.
   */
  public Choice pickSticky(String stickyKey) {
    // Weighted rendezvous hashing: every choice has its own exponential clock, and the first wins.
    long stickyHash = StableHash.of(keyHash, stickyKey);
    Choice winner = choices.getFirst();
    double earliest = Double.POSITIVE_INFINITY;
    for (Choice choice : choices) {
      double uniform = ((StableHash.of(stickyHash, choice.choice()) >>> 12) + 0.5) * 0x1p-52;
      double time = -StrictMath.log(uniform) / choice.probability();
      if (time < earliest) {
        earliest = time;
        winner = choice;
      }
    }
    return winner;
  }
}
