package dev.credence.internal.evidence;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.model.Memory;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.internal.timeline.Step;
import dev.credence.internal.timeline.Timeline;
import dev.credence.posterior.JumpFilter;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The evidence of an arm that its alerts have yet to judge. It waits until the input has been read,
 * since what has arrived so far may be all failures, and is then played back in order of event
 * time.
 */
public final class Unjudged {
  /** Under an adaptive memory, trials that are later than this say nothing of a recovery. */
  private static final long BACKFILL_MILLIS = Duration.ofHours(1).toMillis();

  /** An arm as it was at some event time, which is the time of its totals. */
  public record Moment(Step totals, Belief belief) {}

  /** The arm's evidence without the steps that are waiting. */
  private final Evidence judged;

  private Timeline waiting;

  /** The entry of the shard's queue that the steps are waiting for, or 0. */
  private long awaitedEntry;

  /** The event time up to which the steps will be complete once that entry has been reached. */
  private long completeTo;

  Unjudged(Evidence judged, Timeline waiting) {
    this.judged = judged;
    this.waiting = waiting;
  }

  public boolean hasSteps() {
    return !waiting.isEmpty();
  }

  public long awaitedEntry() {
    return awaitedEntry;
  }

  public long completeTo() {
    return completeTo;
  }

  void await(long entry, long eventTime) {
    awaitedEntry = entry;
    completeTo = eventTime;
  }

  Evidence judged() {
    return judged;
  }

  Timeline waiting() {
    return waiting;
  }

  /**
   * Moves the steps up to an event time to the arm's timeline, and shows the arm as it was after
   * each.
   */
  void playBack(KeyState state, ArmState arm, long upTo, Consumer<Moment> judge) {
    List<Step> steps =
        requireNonNull(state.detail().unjudged()).merge(waiting.unmerged(), state.clock());
    int due = (int) steps.stream().takeWhile(step -> step.time() <= upTo).count();
    waiting = Timeline.of(steps.subList(due, steps.size()));
    awaitedEntry = 0;
    boolean adaptive = state.model().memory() instanceof Memory.Adaptive;
    JumpFilter filter = null;
    for (int i = 0; i < due; i++) {
      Step step = steps.get(i);
      // The filter cannot simply go on over young trials, whose steps differ from these.
      boolean goesOn =
          adaptive
              && step.time() > judged.newest()
              && step.equals(step.bounded())
              && !(arm.canMature(state.pool()) && Pending.areYoung(state, step.time()));
      filter =
          !goesOn
              ? null
              : (filter != null ? filter : arm.judgedFilter(state, Pending.NONE))
                  .after(step.time(), step.counts().successes(), step.counts().failures());
      take(state, arm, step);
      // Steps that came late change the past, so they are judged together, as of the newest judged
      // event.
      if ((i + 1 == due || steps.get(i + 1).time() > judged.newest())
          && !Pending.splitsAStep(state, arm, judged.newest())) {
        judge.accept(moment(state, arm, i + 1 == steps.size() ? arm.evidence() : judged, filter));
      }
    }
  }

  /**
   * Returns the arm as far as it has been judged. An adaptive memory's filter is worked out unless
   * it is given.
   */
  Moment moment(KeyState state, ArmState arm, Evidence seen, @Nullable JumpFilter filter) {
    Pending pending =
        Pending.of(
            state, List.of(arm), state.model().memory(), seen.newest(), seen.inUse(seen.newest()));
    boolean needsFilter = filter == null && state.model().memory() instanceof Memory.Adaptive;
    return new Moment(
        judged.totals(),
        state
            .beliefs()
            .earlier(arm, seen, pending, needsFilter ? arm.judgedFilter(state, pending) : filter));
  }

  private void take(KeyState state, ArmState arm, Step step) {
    Evidence delta = new Evidence(judged.memory());
    delta.add(step.successes(), step.trials(), step.time());
    judged.merge(delta);
    arm.timeline().add(step, state.detail().timeline(), state.clock());
    boolean isBackfill =
        state.model().memory() instanceof Memory.Adaptive
            && step.time() < judged.newest() - BACKFILL_MILLIS;
    if (step.successes() < 0 || step.trials() < 0) {
      arm.firing().forEach(FiringAlert::noteCorrection);
    } else if (!isBackfill) {
      arm.firing().forEach(alert -> alert.count(delta.weightAt(judged.newest())));
    }
  }

  void moveBackTo(long time) {
    judged.moveBackTo(time);
    waiting.moveBackTo(time);
  }

  void write(Packer out, long anchor) {
    // A new arm has nothing that was judged, and its row should stay short.
    if (judged.sums().isEmpty()) {
      out.flag(false);
    } else {
      judged.write(out.flag(true));
    }
    waiting.write(out.number(awaitedEntry).signed(anchor - completeTo), anchor);
  }

  static Unjudged read(Unpacker in, long anchor, Memory memory) {
    Evidence judged = in.flag() ? Evidence.read(in) : new Evidence(memory);
    long entry = in.number();
    long completeTo = anchor - in.signed();
    Unjudged unjudged =
        new Unjudged(judged.under(memory, judged.newest()), Timeline.read(in, anchor));
    unjudged.await(entry, completeTo);
    return unjudged;
  }
}
