package dev.credence.internal.state;

import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.decision.Choices;
import dev.credence.internal.decision.Decider;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.evidence.PosteriorCache;
import dev.credence.internal.model.Rules;
import dev.credence.internal.publish.Alerts;
import dev.credence.internal.publish.History;
import dev.credence.internal.storage.Table;
import dev.credence.message.Alert;
import dev.credence.message.BadInput;
import dev.credence.message.Decision;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import dev.credence.message.KeyPosteriors;
import dev.credence.message.Request;
import dev.credence.message.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what shards have published, from their tables of keys. Safe to share between threads. */
public final class PublishedKeys {
  /** A grid's point is about 40 bytes of JSON, and the largest legal key has ten million. */
  private static final int MOST_POINTS = 500_000;

  private static final int MOST_STEPS = 20_000;

  private final Rules rules;
  private final PosteriorCache withoutGrids = new PosteriorCache(false);
  private final PosteriorCache posteriorCache;
  private final Choices choices;
  private final Decider decider;

  /** Creates one for tables that are kept under these rules. */
  public PublishedKeys(Rules rules) {
    this.rules = rules;
    // A query gets the grid, even where the settings leave it out of the snapshots topic.
    posteriorCache = new PosteriorCache(true);
    choices = new Choices(posteriorCache);
    decider = new Decider(rules, posteriorCache);
  }

  /** Returns a key's snapshots and choices, if it has any evidence. */
  public Optional<KeyPosteriors> posteriors(Table keys, String key) {
    KeyState state = new KeyStore(rules, keys).load(key);
    if (state.size() == 0) {
      return Optional.empty();
    }
    Instant time = Instant.ofEpochMilli(state.publishedAt());
    List<Snapshot> snapshots = new ArrayList<>();
    int points = 0;
    for (ArmState arm : state.arms()) {
      Snapshot snapshot =
          (points < MOST_POINTS ? posteriorCache : withoutGrids).snapshot(state, arm, time);
      points += requireNonNullElse(snapshot.estimate().support(), List.of()).size();
      snapshots.add(snapshot);
    }
    return Optional.of(new KeyPosteriors(key, snapshots, choices.of(state, null)));
  }

  /**
   * Returns the steps of a key's past, if the key or the named arm has any evidence. Too many are
   * refused.
   */
  public Optional<List<HistoryStep>> history(Table keys, HistoryQuery query) {
    KeyState state = new KeyStore(rules, keys).load(query.key());
    if (query.arm() == null ? state.size() == 0 : state.arm(query.arm()) == null) {
      return Optional.empty();
    }
    List<Supplier<HistoryStep>> steps =
        new History().of(state, query).limit(MOST_STEPS + 1L).toList();
    if (steps.size() > MOST_STEPS) {
      throw new IllegalArgumentException(
          "this history has more than "
              + MOST_STEPS
              + " steps; ask for one arm, a shorter range or a longer step");
    }
    return Optional.of(steps.stream().map(Supplier::get).toList());
  }

  /** Draws a decision, or throws {@link BadInput} if there is nothing to choose among. */
  public Decision decide(Table keys, Request request, long now) {
    KeyStore store = new KeyStore(rules, keys);
    return decider.decide(request, store.version(request.key()), store::load, now);
  }

  /**
   * Returns keys with a prefix that come after {@code after}, in the order of their UTF-8 bytes.
   */
  public List<String> keys(Table keys, String prefix, @Nullable String after, int limit) {
    return new KeyStore(rules, keys).keys(prefix, after, limit);
  }

  /** Returns alerts that are firing. */
  public List<Alert> firingAlerts(Table keys, int limit) {
    return Alerts.firing(keys, limit);
  }
}
