package dev.credence.internal.terminal;

import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.output.Rates;
import dev.credence.message.Alert;
import dev.credence.message.Choice;
import dev.credence.message.Counts;
import dev.credence.message.Estimate;
import dev.credence.message.Ranking;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import dev.credence.posterior.Goal;
import dev.credence.posterior.Lift;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What has been published of each arm, gathered for a table. */
final class Findings {
  /** A snapshot without its grid, of which a million would not fit in memory. */
  record Row(
      String key,
      String arm,
      long successes,
      long trials,
      Counts inUse,
      double pending,
      double mean,
      Estimate.Interval interval,
      boolean poorFit,
      boolean mostlyPrior,
      @Nullable Instant changedAt) {
    private Subject subject() {
      return new Subject(key, arm);
    }
  }

  private record Subject(String key, String arm) {}

  private final List<Row> rows = new ArrayList<>();
  private final Map<Subject, Double> pBest = new HashMap<>();
  private final Map<Subject, Choice> choices = new HashMap<>();
  private final Set<String> keysWhereLowestIsBest = new HashSet<>();
  private final Set<Subject> winners = new HashSet<>();
  private final Set<Subject> untried = new HashSet<>();
  private final Map<String, Subject> controls = new HashMap<>();
  private final Map<Subject, Set<String>> firing = new HashMap<>();

  void add(Snapshot snapshot) {
    Estimate estimate = snapshot.estimate();
    Counts inUse =
        requireNonNullElse(
            snapshot.effective(),
            new Counts((double) snapshot.successes(), (double) snapshot.trials()));
    rows.add(
        new Row(
            snapshot.key(),
            requireNonNullElse(snapshot.arm(), ""),
            snapshot.successes(),
            snapshot.trials(),
            inUse,
            requireNonNullElse(snapshot.pending(), 0.0),
            estimate.mean(),
            estimate.credibleInterval(),
            estimate.poorFit(),
            estimate.mostlyPrior(),
            snapshot.changedAt()));
    if (estimate.mostlyPrior()) {
      untried.add(rows.getLast().subject());
    }
  }

  /** Arms with too few trials are left out of the comparison, or their prior would win it. */
  void add(Weights weights) {
    boolean anyLeftOut =
        weights.choices().stream()
            .anyMatch(choice -> choice.isNew() || choice.pBestTried() != null);
    Map<Subject, Double> compared = new HashMap<>();
    for (Choice choice : weights.choices()) {
      Subject arm = new Subject(weights.key(), choice.choice());
      Double chance = anyLeftOut ? choice.pBestTried() : choice.pBest();
      if (chance != null) {
        compared.put(arm, chance);
      }
      if (choice.isNew()
          || choice.paused()
          || choice.payoff() != null
          || choice.share() != null
          || choice.lift() != null) {
        choices.put(arm, choice);
      }
      if (choice.isNew()) {
        untried.add(arm);
      }
    }
    // The control is the one arm that has no lift.
    if (weights.choices().stream().anyMatch(choice -> choice.lift() != null)) {
      weights.choices().stream()
          .filter(choice -> choice.lift() == null)
          .forEach(
              control -> controls.put(weights.key(), new Subject(weights.key(), control.choice())));
    }
    if (weights.winner() != null) {
      winners.add(new Subject(weights.key(), weights.winner()));
    }
    if (Goal.MIN.label().equals(weights.goal())) {
      keysWhereLowestIsBest.add(weights.key());
    }
    if (compared.size() > 1) {
      pBest.putAll(compared);
    }
  }

  void add(Alert alert) {
    Set<String> names =
        firing.computeIfAbsent(
            new Subject(alert.key(), requireNonNullElse(alert.arm(), "")), _ -> new TreeSet<>());
    if (alert.isFiring()) {
      names.add(alert.alert());
    } else {
      names.remove(alert.alert());
    }
  }

  /** Returns the rows in some order or, with none, by name. */
  List<Row> rows(@Nullable Ranking order) {
    rows.sort(
        Comparator.comparing(Row::key, NaturalOrder.OF_NAMES)
            .thenComparing(Row::arm, NaturalOrder.OF_NAMES));
    if (order != null) {
      rows.sort(Comparator.comparingDouble(row -> -order.score(row.interval)));
    }
    return rows;
  }

  Optional<Choice> choiceOf(Row row) {
    return Optional.ofNullable(choices.get(row.subject()));
  }

  boolean isTried(Row row) {
    return !untried.contains(row.subject());
  }

  /**
   * The lift of an arm with next to no trials, or over such a control, would only compare the
   * prior.
   */
  Optional<Lift> liftOf(Row row) {
    return choiceOf(row)
        .map(Choice::lift)
        .filter(_ -> isTried(row) && !untried.contains(controls.get(row.key)));
  }

  /** Returns the chance that an arm is the best, if its key has this goal and it was compared. */
  Optional<Double> chanceOfBest(Row row, Goal goal) {
    return Optional.ofNullable(pBest.get(row.subject()))
        .filter(chance -> keysWhereLowestIsBest.contains(row.key) == (goal == Goal.MIN));
  }

  String note(Row row) {
    List<String> notes = new ArrayList<>();
    firing.getOrDefault(row.subject(), Set.of()).forEach(name -> notes.add("ALERT " + name));
    if (row.changedAt != null) {
      notes.add("changed " + row.changedAt.toString().replace(":00Z", "Z"));
    }
    if (winners.contains(row.subject())) {
      notes.add("winner");
    }
    choiceOf(row).filter(Choice::paused).ifPresent(choice -> notes.add("paused"));
    choiceOf(row)
        .map(Choice::share)
        .ifPresent(share -> notes.add("share " + Rates.plain(100 * share, 4) + "%"));
    if (choiceOf(row).filter(Choice::isNew).isPresent()) {
      notes.add("new: too few trials to compare");
    }
    if (row.mostlyPrior) {
      notes.add("mostly prior");
    }
    if (row.poorFit) {
      notes.add("the model fits poorly");
    }
    return String.join(", ", notes);
  }
}
