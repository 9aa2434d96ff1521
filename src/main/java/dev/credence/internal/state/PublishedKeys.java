package dev.credence.internal.state;

import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.decision.Choices;
import dev.credence.internal.decision.Decider;
import dev.credence.internal.decision.Lineup;
import dev.credence.internal.evidence.ArmSettings;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Estimator;
import dev.credence.internal.evidence.FiringAlert;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.learning.Pool;
import dev.credence.internal.model.Rules;
import dev.credence.internal.pooling.Pools;
import dev.credence.internal.publish.Course;
import dev.credence.internal.publish.FiringIndex;
import dev.credence.internal.publish.History;
import dev.credence.internal.publish.NameFilter;
import dev.credence.internal.publish.RankIndex;
import dev.credence.internal.storage.Table;
import dev.credence.message.Alert;
import dev.credence.message.ArmChange;
import dev.credence.message.BadInput;
import dev.credence.message.Decision;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import dev.credence.message.KeyPosteriors;
import dev.credence.message.Ranking;
import dev.credence.message.Request;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads what shards have published, from their tables of keys. Safe to share between threads. */
public final class PublishedKeys {
  /** A grid's point is about 40 bytes of JSON, and the largest legal key has ten million. */
  private static final int MOST_POINTS = 500_000;

  private static final int MOST_STEPS = 20_000;

  /** The index can be a commit ahead of the store, or a small move behind the pool. */
  private static final int SPARE_CANDIDATES = 20;

  private static final int PAGE = 1024;

  private final Rules rules;
  private final Estimator withoutGrids = new Estimator(false);
  private final Estimator estimator;
  private final Choices choices;
  private final Decider decider;

  /** Creates one for tables that are kept under these rules. */
  public PublishedKeys(Rules rules) {
    this.rules = rules;
    // A query gets the grid, even where the settings leave it out of the snapshots topic.
    estimator = new Estimator(true);
    choices = new Choices(estimator);
    decider = new Decider(rules, estimator);
  }

  /** Returns a key's snapshots and choices, if it has any evidence. */
  public Optional<KeyPosteriors> posteriors(Table keys, String key) {
    KeyState state = load(keys, new Pools(keys), key);
    return state.size() == 0
        ? Optional.empty()
        : Optional.of(posteriors(state, Instant.ofEpochMilli(state.publishedAt())));
  }

  /** Returns the snapshots and choices of a key that has evidence. */
  public KeyPosteriors posteriors(KeyState state, Instant time) {
    List<Snapshot> snapshots = new ArrayList<>();
    int points = 0;
    for (ArmState arm : state.arms()) {
      Snapshot snapshot =
          (points < MOST_POINTS ? estimator : withoutGrids).snapshot(state, arm, time);
      points += requireNonNullElse(snapshot.estimate().support(), List.of()).size();
      snapshots.add(snapshot);
    }
    Weights weights = choices.weights(state, time);
    return weights == null
        ? new KeyPosteriors(state.key(), snapshots, List.of(), null, null)
        : new KeyPosteriors(
            state.key(), snapshots, weights.choices(), weights.goal(), weights.winner());
  }

  /** Throws {@link BadInput} if the key, as it was published, would refuse a change. */
  public void check(Table keys, ArmChange change, long now) {
    new Lineup(new KeyStore(rules, keys).load(change.key()))
        .set(change.arm(), ArmSettings.of(change, now), now);
  }

  /**
   * Returns the steps of a key's past, if the key or the named arm has any evidence. Too many are
   * refused.
   *
   * @param forChart whether each arm gets the step that suits a chart, in place of the query's
   */
  public Optional<List<HistoryStep>> history(Table keys, HistoryQuery query, boolean forChart) {
    KeyState state = load(keys, new Pools(keys), query.key());
    if (query.arm() == null ? state.size() == 0 : state.arm(query.arm()) == null) {
      return Optional.empty();
    }
    List<Supplier<HistoryStep>> steps =
        (forChart
                ? new History().forChart(state, query, History.CHARTED_STEPS)
                : new History().of(state, query))
            .limit(MOST_STEPS + 1L)
            .toList();
    if (steps.size() > MOST_STEPS) {
      throw new IllegalArgumentException(
          "this history has more than "
              + MOST_STEPS
              + " steps; ask for one arm, a shorter range or a longer step");
    }
    return Optional.of(steps.stream().map(Supplier::get).toList());
  }

  /** Returns how an arm has been doing. One that has just been forgotten has nothing to show. */
  public Course course(Table keys, String key, @Nullable String armName) {
    KeyState state = load(keys, new Pools(keys), key);
    ArmState arm = state.arm(ArmState.nameOf(armName));
    return arm == null
        ? new Course(List.of(), List.of())
        : new Course(
            arm.firing().stream().map(FiringAlert::name).toList(), new History().trend(state, arm));
  }

  /** Draws a decision, or throws {@link BadInput} if there is nothing to choose among. */
  public Decision decide(Table keys, Request request, long now) {
    return decider.decide(
        request,
        new KeyStore(rules, keys).stamp(request.key()),
        Pools.epochOf(keys, rules.modelFor(request.key())),
        key -> load(keys, new Pools(keys), key),
        now);
  }

  /** Returns a key under the newest pool, with its trials as old as when it was published. */
  private KeyState load(Table keys, Pools pools, String key) {
    KeyState state = new KeyStore(rules, keys).load(key);
    state.reckonWith(pools.of(state.model()), state.readTo());
    return state;
  }

  /** Returns the pool of a key's model. */
  public Pool pool(Table keys, String key) {
    return new Pools(keys).of(rules.modelFor(key));
  }

  /** Returns the first arms in some order among those that pass a filter, with no grids. */
  public List<Snapshot> ranking(
      Table keys, RankIndex index, NameFilter filter, Ranking order, int limit) {
    Pools pools = new Pools(keys);
    Queue<Snapshot> best = new PriorityQueue<>(order.comparator().reversed());
    BiConsumer<String, Predicate<String>> consider =
        (key, isWanted) -> {
          KeyState state = load(keys, pools, key);
          state.arms().stream()
              .filter(arm -> isWanted.test(arm.name()))
              .forEach(arm -> {
                best.add(
                    withoutGrids.snapshot(state, arm, Instant.ofEpochMilli(state.publishedAt())));
                if (best.size() > limit) {
                  best.remove();
                }
              });
        };
    Optional<List<RankIndex.Candidate>> candidates =
        index.best(filter, order, limit + SPARE_CANDIDATES);
    if (candidates.isPresent()) {
      candidates.get().stream()
          .collect(
              Collectors.groupingBy(
                  RankIndex.Candidate::key,
                  Collectors.mapping(RankIndex.Candidate::arm, Collectors.toSet())))
          .forEach((key, arms) -> consider.accept(key, arms::contains));
    } else {
      for (List<String> page = keys(keys, filter.prefix(), null, PAGE);
          !page.isEmpty();
          page = keys(keys, filter.prefix(), page.getLast(), PAGE)) {
        page.forEach(key -> consider.accept(key, arm -> filter.finds(key) || filter.finds(arm)));
      }
    }
    return best.stream().sorted(order.comparator()).toList();
  }

  /**
   * Returns keys with a prefix that come after {@code after}, in the order of their UTF-8 bytes.
   */
  public List<String> keys(Table keys, String prefix, @Nullable String after, int limit) {
    return new KeyStore(rules, keys).keys(prefix, after, limit);
  }

  /** Returns alerts that are firing, of one key or of all. */
  public List<Alert> firingAlerts(Table keys, @Nullable String key, int limit) {
    return FiringIndex.list(keys, key, limit);
  }
}
