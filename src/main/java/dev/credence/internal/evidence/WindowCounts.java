package dev.credence.internal.evidence;

import dev.credence.internal.model.Memory;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.Counts;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Counts under a window, in epoch-aligned steps of a sixtieth of its length. */
final class WindowCounts extends FadingCounts {
  private static final int STEPS = 60;

  private final long length;
  private final NavigableMap<Long, Counts> byStep = new TreeMap<>();

  WindowCounts(long length) {
    this.length = length;
  }

  @Override
  Memory memory() {
    return new Memory.Window(Duration.ofMillis(length));
  }

  @Override
  void add(double successes, double trials, long time) {
    addToStep(step(time), new Counts(successes, trials));
  }

  @Override
  void addAll(FadingCounts other) {
    ((WindowCounts) other).byStep.forEach(this::addToStep);
  }

  private void addToStep(long step, Counts counts) {
    byStep.merge(step, counts, Counts::plus);
    while (byStep.firstKey() <= byStep.lastKey() - STEPS) {
      byStep.pollFirstEntry();
    }
  }

  @Override
  Counts at(long clock) {
    return byStep.tailMap(step(clock) - STEPS, false).values().stream()
        .reduce(Counts.NONE, Counts::plus);
  }

  @Override
  void moveBackTo(long time) {
    Map<Long, Counts> later = byStep.tailMap(step(time), false);
    Counts moved = later.values().stream().reduce(Counts.NONE, Counts::plus);
    later.clear();
    addToStep(step(time), moved);
  }

  private long step(long time) {
    return Math.floorDiv(time * STEPS, length);
  }

  @Override
  int storedKind() {
    return WINDOW;
  }

  @Override
  void writeFields(Packer out) {
    out.number(length).number(byStep.size());
    byStep.forEach(
        (step, counts) -> out.number(step).real(counts.successes()).real(counts.trials()));
  }

  static WindowCounts readFields(Unpacker in) {
    WindowCounts counts = new WindowCounts(in.number());
    for (int left = in.count(); left > 0; left--) {
      counts.byStep.put(in.number(), new Counts(in.real(), in.real()));
    }
    return counts;
  }
}
