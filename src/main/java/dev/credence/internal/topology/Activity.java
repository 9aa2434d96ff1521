package dev.credence.internal.topology;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.settings.Input;
import dev.credence.message.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.streams.processor.TaskId;

/** What one instance has done since it started. Work that a failure undoes is counted again. */
public final class Activity {
  final LongAdder events = new LongAdder();
  final LongAdder skipped = new LongAdder();
  final LongAdder lost = new LongAdder();
  final LongAdder replacedTimes = new LongAdder();
  final LongAdder decisions = new LongAdder();
  final Map<TaskId, Long> pendingTrials = new ConcurrentHashMap<>();
  final Map<TaskId, Long> oldestChanges = new ConcurrentHashMap<>();
  private final Map<String, LongAdder> rejects = new ConcurrentHashMap<>();

  private final List<InputUse> inputs;
  private final Map<String, List<InputUse>> inputsByTopic;

  Activity(List<Input> configured) {
    inputs =
        IntStream.range(0, configured.size())
            .mapToObj(i -> new InputUse(configured.get(i), i))
            .toList();
    inputsByTopic = inputs.stream().collect(Collectors.groupingBy(InputUse::topic));
  }

  /** Notes records of a topic. The test says which of its inputs, in order, have made an event. */
  void read(String topic, int records, IntPredicate used) {
    List<InputUse> sharing = requireNonNull(inputsByTopic.get(topic));
    for (int i = 0; i < sharing.size(); i++) {
      sharing.get(i).add(records, used.test(i));
    }
  }

  public List<InputUse> inputs() {
    return inputs;
  }

  /** Returns how many events were read. */
  public long events() {
    return events.sum();
  }

  /** Returns how many records no input's {@code where} selected. */
  public long skipped() {
    return skipped.sum();
  }

  /** Returns how many records were deleted from the inputs before they were read. */
  public long lost() {
    return lost.sum();
  }

  /** Returns how many events stated a time later than their record's, and got the record's. */
  public long replacedTimes() {
    return replacedTimes.sum();
  }

  /** Returns how many decisions the topology drew. */
  public long decisions() {
    return decisions.sum();
  }

  /** Returns how many inputs were rejected for a reason. */
  public long rejects(Reason reason) {
    return rejects(reason.code()).sum();
  }

  /** Returns how many trials and rewards are being kept for attribution. */
  public long pendingTrials() {
    return pendingTrials.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Returns for how long the oldest change has been waiting to be published. */
  public Duration snapshotDelay() {
    long now = System.currentTimeMillis();
    return Duration.ofMillis(now - oldestChanges.values().stream().reduce(now, Math::min));
  }

  LongAdder rejects(String code) {
    return rejects.computeIfAbsent(code, _ -> new LongAdder());
  }
}
