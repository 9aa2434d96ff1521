package dev.credence.internal.evidence;

import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.internal.timeline.Resolution;
import dev.credence.internal.timeline.Step;
import dev.credence.internal.timeline.Timeline;
import java.util.ArrayList;
import java.util.List;

/** What an arm keeps of its trials that have ids, whose successes can come later as rewards. */
final class TrialsWithIds {
  /** Their counts, for as long as their rewards can come. */
  private Timeline young = new Timeline();

  // Of their successes, some came as rewards, and the others with their trial.
  private long rewards;
  private long immediate;

  void add(Step step, int newRewards, long clock) {
    rewards += newRewards;
    immediate += Math.max(0, step.successes() - newRewards);
    young.add(step, Resolution.YOUNG, clock);
  }

  /**
   * Returns true if some may still be rewarded. Where ids only keep duplicates out, none ever is.
   */
  boolean mayBeRewarded() {
    return !young.isEmpty() && (immediate == 0 || rewards > 0);
  }

  /** Returns the share of some arms' successes that need no reward. */
  static double immediateShare(List<TrialsWithIds> arms) {
    long immediate = arms.stream().mapToLong(arm -> arm.immediate).sum();
    return immediate == 0
        ? 0
        : (double) immediate / (immediate + arms.stream().mapToLong(arm -> arm.rewards).sum());
  }

  /** Returns some arms' young steps together, in order. */
  static List<Step> youngSteps(List<TrialsWithIds> arms, long readTo) {
    List<Step> steps = new ArrayList<>();
    arms.forEach(arm -> steps.addAll(arm.young.unmerged()));
    return Resolution.YOUNG.merge(steps, readTo);
  }

  /** Lets go of the steps whose rewards can no longer come. */
  void dropMatured(long readTo, long window) {
    List<Step> left = youngSteps(List.of(this), readTo);
    left.removeIf(step -> step.time() <= readTo - window);
    young = Timeline.of(left);
  }

  void moveBackTo(long time) {
    young.moveBackTo(time);
  }

  int bytes() {
    return young.bytes();
  }

  void write(Packer out, long anchor) {
    young.write(out.number(rewards).number(immediate), anchor);
  }

  static TrialsWithIds read(Unpacker in, long anchor) {
    TrialsWithIds trials = new TrialsWithIds();
    trials.rewards = in.number();
    trials.immediate = in.number();
    trials.young = Timeline.read(in, anchor);
    return trials;
  }
}
