package dev.credence.internal.publish;

import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.evidence.Unjudged;
import dev.credence.internal.progress.Progress;
import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.StoredQueue;
import dev.credence.internal.storage.Table;
import dev.credence.internal.storage.Unpacker;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds alerts back until the input has been read.
 *
 * <p>When a key is published, its arms note their newest event time, and the key joins a stored
 * queue. Once all input that was written by then has arrived, the steps up to that event time are
 * complete on every partition, and are judged. Later steps may not be, and go round again.
 */
public final class WaitingAlerts {
  private static final int KEYS_IN_AN_ENTRY = 64;

  private final Alerts alerts;
  private final StoredQueue entries;
  private final List<String> unwritten = new ArrayList<>();
  private final long openedAt;

  private long waitingSince;

  public WaitingAlerts(Alerts alerts, Table queues, long now) {
    this.alerts = alerts;
    entries = new StoredQueue(queues, Section.WAITING_ALERTS);
    openedAt = now;

    findWaitingSince();
  }

  /**
   * Judges what is complete of a key that is about to be stored, and queues the rest. {@link
   * #flush} must follow.
   */
  public void judge(KeyState state, long now, Progress progress) {
    alerts.tidy(state, now);
    judge(state, state.arms(), now, progress);
  }

  private void judge(KeyState state, List<ArmState> arms, long now, Progress progress) {
    boolean waits = false;
    for (ArmState arm : arms) {
      Unjudged unjudged = arm.unjudged();
      if (unjudged == null) {
        continue;
      }
      if (progress.reached(now)) {
        alerts.judge(state, arm, Long.MAX_VALUE, now);
      } else if (unjudged.awaitedEntry() < entries.first()) {
        if (unjudged.awaitedEntry() > 0) {
          alerts.judge(state, arm, unjudged.completeTo(), now);
        }
        if (arm.unjudged() != null) {
          arm.await(entries.next());
          waits = true;
        }
      }
    }
    if (waits) {
      unwritten.add(state.key());
      if (unwritten.size() == KEYS_IN_AN_ENTRY) {
        flush(now);
      }
    }
  }

  /**
   * Queues arms whose posteriors have moved with no evidence of their own. Their rewards may be in
   * a backlog.
   */
  public void queueMoved(KeyState state, List<ArmState> moved, long now) {
    if (!state.model().alerts().isEmpty()) {
      moved.forEach(ArmState::markUnjudged);
      judge(state, moved, now, time -> false);
    }
  }

  /** Stores the keys that have joined the queue. */
  public void flush(long now) {
    if (!unwritten.isEmpty()) {
      entries.add(Packer.of(Format.WAITING_ALERTS).number(now).texts(unwritten).toBytes());
      unwritten.clear();
      waitingSince = Math.min(waitingSince, now);
    }
  }

  /** Returns when the oldest keys joined the queue, or the end of time. */
  public long waitingSince() {
    return waitingSince;
  }

  /**
   * Takes some keys whose wait is over off the queue. Each must then pass through {@link #judge}.
   */
  public List<String> takeReady(Progress progress) {
    if (entries.isEmpty() || !progress.reached(waitingSince)) {
      return List.of();
    }
    Unpacker first = new Unpacker(Format.WAITING_ALERTS, entries.get(entries.first()));
    first.number();
    entries.removeBefore(entries.first() + 1);
    findWaitingSince();
    return first.texts();
  }

  private void findWaitingSince() {
    // Another run's clock may have been wrong, but all that it saw had been written by the start of
    // this one.
    waitingSince =
        entries.isEmpty()
            ? Long.MAX_VALUE
            : entries.firstIsInherited()
                ? openedAt
                : new Unpacker(Format.WAITING_ALERTS, entries.get(entries.first())).number();
  }
}
