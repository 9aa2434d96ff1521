package dev.credence.internal.state;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.decision.Decider;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Belief;
import dev.credence.internal.evidence.Detail;
import dev.credence.internal.evidence.Estimator;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.ingest.EventSource;
import dev.credence.internal.model.Rules;
import dev.credence.internal.output.Outputs;
import dev.credence.internal.publish.History;
import dev.credence.internal.publish.Publisher;
import dev.credence.message.Alert;
import dev.credence.message.ArmChange;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import dev.credence.message.Observation;
import dev.credence.message.Ranking;
import dev.credence.message.Reject;
import dev.credence.message.Retraction;
import dev.credence.message.Reward;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the service would publish for a finite input, worked out in memory. */
public final class Analysis {
  private final Rules rules;

  private final long now;
  private final HeapStages stages;
  private long newestReward;
  private @Nullable List<KeyState> keys;

  /**
   * Rows that have no times have only their order. Until a row has one, these stages judge alerts
   * after every row.
   */
  private @Nullable HeapStages rowByRow;

  /** Starts with no evidence. What is not wanted is not kept, which saves time and memory. */
  public Analysis(Rules rules, Detail detail, Consumer<Reject> rejects, long now) {
    this.rules = rules;

    this.now = now;
    stages = new HeapStages(rules, detail, rejects, now);
    if (detail.unjudged() != null
        && rules.models().stream().anyMatch(model -> !model.alerts().isEmpty())) {
      rowByRow = new HeapStages(rules, detail, reportedAlready -> {}, now);
    }
  }

  /** Takes one event, which is not a request. */
  public void add(Event event, EventSource source) {
    stages.add(event, source);
    if (event instanceof Reward reward
        && reward.time() != null
        && reward.time().isBefore(Instant.ofEpochMilli(now))) {
      newestReward = Math.max(newestReward, reward.time().toEpochMilli());
    }
    if (rowByRow == null || event instanceof ArmChange) {
      return;
    }
    if (event instanceof Forget) {
      rowByRow.add(event, source);
    } else if ((event instanceof Retraction retraction ? retraction.observation() : event)
            instanceof Observation seen
        && seen.time() == null
        && seen.trialId() == null) {
      if (isJudgedRowByRow(seen.key())) {
        rowByRow.add(event, source);
        rowByRow.judge(seen.key(), ArmState.nameOf(seen.arm()));
      }
    } else {
      rowByRow = null;
    }
  }

  /** A learned prior is not known until the end. */
  private boolean isJudgedRowByRow(String key) {
    return !rules.modelFor(key).learnsPrior();
  }

  /** Ends the input, and returns the keys in their order. */
  public List<KeyState> keys() {
    if (keys == null) {
      keys = stages.finish(newestReward);
    }
    return keys;
  }

  /**
   * Ends the input. It publishes the keys in their order, and the alerts in order of event time.
   */
  public void publish(Outputs outputs) {
    publish(outputs, _ -> true);
  }

  /** The same, but only some keys get weights, which take far longer than snapshots. */
  public void publish(Outputs outputs, Predicate<KeyState> isWeighed) {
    Estimator estimator = new Estimator(rules.publishGrid());
    Publisher publisher = new Publisher(estimator, new Decider(rules, estimator), outputs, null);
    for (KeyState state : keys()) {
      if (isWeighed.test(state)) {
        publisher.publish(state, now);
      } else {
        state.arms().forEach(arm -> publishSnapshot(estimator, state, arm, outputs));
      }
    }
    Stream<Alert> alerts =
        rowByRow == null
            ? stages.alerts().stream()
            : Stream.concat(
                rowByRow.alerts().stream(),
                stages.alerts().stream().filter(alert -> !isJudgedRowByRow(alert.key())));
    alerts
        .map(Analysis::atItsEventTime)
        .sorted(Comparator.comparing(Alert::time))
        .forEach(outputs::alert);
  }

  /**
   * Ends the input, and publishes only the snapshots, in some order. Each is worked out twice, as a
   * million would not fit in memory.
   */
  public void publishRanked(Ranking order, Outputs outputs) {
    record Ranked(KeyState state, ArmState arm, double score) {}
    Estimator estimator = new Estimator(rules.publishGrid());
    keys().stream()
        .flatMap(state ->
            state.arms().stream()
                .map(arm ->
                    new Ranked(
                        state,
                        arm,
                        order.score(
                            estimator
                                .of(state.model(), state.belief(arm.name()))
                                .estimate()
                                .credibleInterval()))))
        .sorted(Comparator.comparingDouble(each -> -each.score))
        .forEachOrdered(each -> publishSnapshot(estimator, each.state, each.arm, outputs));
  }

  private void publishSnapshot(Estimator estimator, KeyState state, ArmState arm, Outputs outputs) {
    outputs.snapshot(
        state.key(),
        ArmState.visible(arm.name()),
        estimator.snapshot(state, arm, Instant.ofEpochMilli(now)));
  }

  private static Alert atItsEventTime(Alert alert) {
    return new Alert(
        alert.key(),
        alert.arm(),
        alert.alert(),
        alert.state(),
        alert.probability(),
        requireNonNull(alert.eventTime()),
        alert.eventTime(),
        alert.successes(),
        alert.trials(),
        alert.mean(),
        alert.effective());
  }

  /** Ends the input, and passes on every step in order of key, arm and time. */
  public void history(Consumer<HistoryStep> steps) {
    History history = new History();
    keys()
        .forEach(state ->
            history.of(state, HistoryQuery.of(state.key())).map(Supplier::get).forEach(steps));
  }

  /** Returns what the posterior of an arm that was published rests on. */
  public Belief belief(String key, @Nullable String arm) {
    return stages.key(key).belief(ArmState.nameOf(arm));
  }
}
