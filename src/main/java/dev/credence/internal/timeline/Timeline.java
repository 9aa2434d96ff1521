package dev.credence.internal.timeline;

import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts by event time, which may be added in any order.
 *
 * <p>Most events fall in the same step as the one before, and most timelines are stored again
 * without being read. So only the last step is held in fields. The others stay packed, in order of
 * arrival, and are merged once they have doubled.
 */
public final class Timeline {
  private static final int FIRST_MERGE_BYTES = 512;

  /** For each earlier step: how much later it is than the one before, and its counts. */
  private @Nullable Packer earlier;

  private long lastPackedTime;

  private long time;
  private long successes;
  private long trials;
  private int mergedBytes;

  /** Returns a timeline of steps that are merged already. */
  public static Timeline of(List<Step> steps) {
    Timeline timeline = new Timeline();
    timeline.replace(steps);
    return timeline;
  }

  public boolean isEmpty() {
    return successes == 0 && trials == 0;
  }

  /** Returns about how much room this takes. */
  public int bytes() {
    return earlier == null ? 0 : earlier.size();
  }

  public void add(Step step, Resolution resolution, long clock) {
    if (step.isEmpty()) {
      return;
    }
    if (!isEmpty() && step.time() / resolution.finest() == time / resolution.finest()) {
      time = Math.max(time, step.time());
      successes += step.successes();
      trials += step.trials();
      // A retraction has emptied the last step, so the one before it takes its place.
      if (isEmpty()) {
        replace(unmerged());
      }
    } else {
      append(step);
      if (bytes() > FIRST_MERGE_BYTES + 2L * mergedBytes) {
        replace(resolution.merge(unmerged(), clock));
      }
    }
  }

  private void append(Step step) {
    if (step.isEmpty()) {
      return;
    }
    if (!isEmpty()) {
      earlier =
          (earlier == null ? Packer.of(Format.TIMELINE) : earlier)
              .signed(time - lastPackedTime)
              .number(successes)
              .number(trials);
      lastPackedTime = time;
    }
    time = step.time();
    successes = step.successes();
    trials = step.trials();
  }

  private void replace(List<Step> steps) {
    earlier = null;
    lastPackedTime = 0;
    successes = 0;
    trials = 0;
    steps.forEach(this::append);
    mergedBytes = bytes();
  }

  /** Returns a new list of the steps as they are held, for {@link Resolution#merge}. */
  public List<Step> unmerged() {
    // A step takes at least three bytes.
    List<Step> steps = new ArrayList<>(bytes() / 3 + 1);
    if (earlier != null) {
      Unpacker in = new Unpacker(Format.TIMELINE, earlier.toBytes());
      for (long reached = 0; in.hasMore(); ) {
        reached += in.signed();
        steps.add(new Step(reached, in.number(), in.number()));
      }
    }
    if (!isEmpty()) {
      steps.add(new Step(time, successes, trials));
    }
    return steps;
  }

  /** Makes what is dated after a time as old as that time. */
  public void moveBackTo(long latest) {
    replace(
        unmerged().stream()
            .map(step -> new Step(Math.min(latest, step.time()), step.successes(), step.trials()))
            .toList());
  }

  /** Writes the timeline. It is shortest if the anchor is the time of its last step. */
  public void write(Packer out, long anchor) {
    out.number(successes).number(trials);
    if (!isEmpty()) {
      out.signed(anchor - time).flag(earlier != null);
      if (earlier != null) {
        out.signed(time - lastPackedTime).block(earlier.toBytes());
      }
    }
  }

  public static Timeline read(Unpacker in, long anchor) {
    Timeline timeline = new Timeline();
    timeline.successes = in.number();
    timeline.trials = in.number();
    if (!timeline.isEmpty()) {
      timeline.time = anchor - in.signed();
      if (in.flag()) {
        timeline.lastPackedTime = timeline.time - in.signed();
        timeline.earlier = new Packer().raw(in.block());
      }
    }
    return timeline;
  }
}
