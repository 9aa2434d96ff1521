package dev.credence.internal.state;

import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.pooling.Pooling;
import dev.credence.internal.progress.Progress;
import dev.credence.internal.publish.Publisher;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Looks again at the stored keys whose posteriors can move with no event: by their pool, or as
 * their trials age.
 */
final class QuietKeys {
  private static final long INPUT_LOOK_MILLIS = 100;
  private static final long SURVEY_STARVES_MILLIS = 1000;

  /** Stores a key of which some arms have been published again. */
  interface Keeper {
    void store(KeyState state, List<ArmState> moved, long now);
  }

  private final long interval;
  private final ChangedKeys changedKeys;
  private final Pooling pooling;
  private final Publisher publisher;
  private final KeySurvey survey;
  private final MaturingKeys maturing;
  private final Keeper keeper;

  /** Before this time, keys that are due by the wall clock are waiting for the input to be read. */
  private long nextLookAtInput;

  private long surveyedAt;

  QuietKeys(
      long interval,
      ChangedKeys changedKeys,
      Pooling pooling,
      Publisher publisher,
      KeySurvey survey,
      MaturingKeys maturing,
      Keeper keeper) {
    this.interval = interval;
    this.changedKeys = changedKeys;
    this.pooling = pooling;
    this.publisher = publisher;
    this.survey = survey;
    this.maturing = maturing;
    this.keeper = keeper;
  }

  long nextDue() {
    return Math.min(survey.nextDue(), Math.max(maturing.nextDue(), nextLookAtInput));
  }

  /**
   * Starts a turn of publishing. It does a little whatever the budget, so that busy keys cannot
   * starve the quiet ones.
   */
  void startTurn(long now, Progress progress) {
    pooling.advanceClock(now, progress, maturing.nextDue() <= now);
    if (survey.isFirst() || Math.abs(now - surveyedAt) >= SURVEY_STARVES_MILLIS) {
      surveyedAt = now;
      stepSurvey(now);
    }
    stepMaturing(now);
  }

  /** Uses what is left of a turn. */
  void finishTurn(long now, BooleanSupplier budget) {
    boolean more;
    do {
      more = budget.getAsBoolean() && (stepMaturing(now) || stepSurvey(now));
    } while (more);
    nextLookAtInput = maturing.nextDue() > pooling.readTo() ? now + INPUT_LOOK_MILLIS : 0;
  }

  /** Plans the next look at a key, if it has young trials. {@link #flush} must follow. */
  void follow(KeyState state, long now) {
    long next = state.pool().delays() == null ? Long.MAX_VALUE : state.beliefs().nextLook();
    if (next != Long.MAX_VALUE) {
      maturing.add(state, Math.max(next, now + interval), now);
    }
  }

  void flush() {
    maturing.flush();
  }

  private boolean stepSurvey(long now) {
    return survey.step(
        now,
        key -> {
          KeyState state = pooling.reckon(changedKeys.current(key), now);
          if (survey.fillsRanking()) {
            publisher.rank(state);
          }
          review(state, now);
          return state.size();
        });
  }

  /** Looks at a few keys whose trials have aged. Returns false if none was due. */
  private boolean stepMaturing(long now) {
    List<MaturingKeys.Entry> due = maturing.takeDue(pooling.readTo());
    for (MaturingKeys.Entry entry : due) {
      if (!changedKeys.isChanged(entry.key()) && changedKeys.stamp(entry.key()) == entry.stamp()) {
        KeyState state = pooling.reckon(changedKeys.current(entry.key()), now);
        if (!review(state, now)) {
          follow(state, now);
        }
      }
    }
    return !due.isEmpty();
  }

  /**
   * Publishes a quiet key if it has moved, and returns true if so. Other keys are about to be
   * published anyway.
   */
  private boolean review(KeyState state, long now) {
    pooling.see(state, now);
    if (changedKeys.isChanged(state.key()) || state.hasNewModel()) {
      return false;
    }
    List<ArmState> moved = publisher.publish(state, now);
    if (!moved.isEmpty()) {
      keeper.store(state, moved, now);
    }
    return !moved.isEmpty();
  }
}
