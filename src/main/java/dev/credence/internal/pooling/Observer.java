package dev.credence.internal.pooling;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.ingest.Change;
import dev.credence.internal.learning.DelayCounts;
import dev.credence.internal.learning.KeySample;
import dev.credence.internal.learning.Lesson;
import dev.credence.internal.model.Model;
import java.util.stream.Collectors;

/** Gathers what some of a model's keys show, for its {@link Lesson}. */
public final class Observer {
  /** A pool's delays rest on about this many of the newest rewards. */
  public static final int KEPT_REWARDS = 20_000;

  private final Model model;
  private final KeySample sample;
  private final DelayCounts delays;

  /** The limit is on the distinct arms in the sample. */
  public Observer(Model model, int mostArms, DelayCounts delays) {
    this.model = model;
    this.delays = delays;
    sample = new KeySample(mostArms);
  }

  DelayCounts delays() {
    return delays;
  }

  boolean hasKeys() {
    return !sample.isEmpty();
  }

  /** Counts the delays of a delta whose trials have ids. */
  public void count(Change.Delta delta) {
    requireNonNull(delta.delays())
        .forEach(reward -> delays.addReward(reward.trialTime(), reward.millis()));
    delays.sawTrialAt(delta.evidence().newest());
  }

  /** Notes a key as it is now. Returns true if that changes the lesson. */
  public boolean see(KeyState state) {
    return model.learnsPrior()
        && sample.offer(
            state.key(),
            () ->
                state.arms().stream()
                    .collect(
                        Collectors.toMap(
                            ArmState::name, arm -> state.belief(arm.name()).settled())));
  }

  /** Returns the lesson, with the delays of about this many of the newest rewards. */
  public Lesson lesson(long readTo, long window, long rewards) {
    return new Lesson(sample.tally(), delays.ladderAt(readTo, window, rewards));
  }
}
