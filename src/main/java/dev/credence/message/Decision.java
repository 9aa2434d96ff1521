package dev.credence.message;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One drawn choice.
 *
 * @param trigger {@code request}, or {@code update} when new weights prompted it
 * @param index the choice's place among the choices
 * @param probability the chance with which it was drawn
 * @param value an action's configured value, as JSON text
 * @param choices every choice, if the request asked to explain
 * @param slots if the request had a count, the choices in order, of which the first is also given
 *     above
 */
public record Decision(
    String id,
    String key,
    Instant time,
    String trigger,
    String choice,
    int index,
    double probability,
    @Nullable String value,
    @Nullable List<Choice> choices,
    @Nullable List<Slot> slots) {
  /**
   * One of several different choices, with the chance with which it was drawn, given those before
   * it.
   */
  public record Slot(String choice, int index, double probability, @Nullable String value) {}
}
