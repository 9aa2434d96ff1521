package dev.credence.internal.topology;

import dev.credence.internal.settings.Input;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/**
 * How much of one input an instance has read since it started, and whether any of it made an event.
 */
public final class InputUse {
  /**
   * After this many records with no event, the settings are more likely wrong than the events rare.
   */
  private static final int RECORDS_BEFORE_DOUBT = 1000;

  private final Input input;
  private final int number;
  private final LongAdder records = new LongAdder();
  private volatile boolean used;

  InputUse(Input input, int number) {
    this.input = input;
    this.number = number;
  }

  void add(int more, boolean anyUsed) {
    if (anyUsed && !used) {
      used = true;
    }
    records.add(more);
  }

  public String topic() {
    return input.topic();
  }

  /** Returns the input's place in the settings' list, from 0. Credence's own topics come last. */
  public int number() {
    return number;
  }

  /** Says that the input has read many records and used none, if it has. */
  public Optional<String> warning() {
    return records.sum() < RECORDS_BEFORE_DOUBT || used
        ? Optional.empty()
        : Optional.of(
            "the input of %s from %s has read at least %,d records and used none; credence check --sample shows why"
                .formatted(
                    input.mapping().kind().name().toLowerCase(Locale.ROOT),
                    topic(),
                    RECORDS_BEFORE_DOUBT));
  }
}
