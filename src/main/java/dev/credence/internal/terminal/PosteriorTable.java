package dev.credence.internal.terminal;

import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Belief;
import dev.credence.internal.model.Policy;
import dev.credence.internal.model.Rules;
import dev.credence.message.Alert;
import dev.credence.message.Choice;
import dev.credence.message.Counts;
import dev.credence.message.Estimate;
import dev.credence.message.Ranking;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import dev.credence.posterior.Goal;
import dev.credence.posterior.Grid;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Posteriors as a table for people. */
final class PosteriorTable {
  /** A snapshot without its grid, of which a million would not fit in memory. */
  private record Row(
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
    Subject subject() {
      return new Subject(key, arm);
    }
  }

  private record Subject(String key, String arm) {}

  private record Picture(Grid grid, Belief belief) {}

  private final Rules rules;
  private final List<Row> rows = new ArrayList<>();
  private final Map<Subject, Double> pBest = new HashMap<>();
  private final Set<Subject> newArms = new HashSet<>();
  private final Map<Subject, Set<String>> firing = new HashMap<>();

  PosteriorTable(Rules rules) {
    this.rules = rules;
  }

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
      if (choice.isNew()) {
        newArms.add(arm);
      }
    }
    if (compared.size() > 1) {
      pBest.putAll(compared);
    }
  }

  void add(Alert alert) {
    Set<String> names =
        firing.computeIfAbsent(
            new Subject(alert.key(), requireNonNullElse(alert.arm(), "")),
            unused -> new TreeSet<>());
    if (alert.isFiring()) {
      names.add(alert.alert());
    } else {
      names.remove(alert.alert());
    }
  }

  void print(
      Terminal terminal,
      BiFunction<String, @Nullable String, Belief> beliefs,
      @Nullable Ranking order) {
    if (rows.isEmpty()) {
      terminal.say("There are no observations.");
      return;
    }
    if (order != null) {
      rows.sort(Comparator.comparingDouble(row -> -order.score(row.interval)));
    }
    Sparkline sparkline = Sparkline.spanning(rows.stream().map(Row::interval).toList());
    // Most rows of a long table share their counts with others.
    Map<Picture, String> pictures = new HashMap<>();
    boolean oneMass = rows.stream().map(row -> row.interval.mass()).distinct().count() == 1;
    new TextTable<Row>()
        .left("key", Row::key)
        .left("arm", Row::arm)
        .right("successes", row -> count(row.successes))
        .right("trials", row -> count(row.trials))
        .right("in memory", PosteriorTable::inMemory)
        .right("to come", row -> row.pending < 0.5 ? "" : count(Math.round(row.pending)))
        .right("rate", row -> Rates.format(row.mean, row.interval))
        .left(
            oneMass ? Rates.plain(100 * rows.get(0).interval.mass(), 6) + "% interval" : "interval",
            row -> Rates.format(row.interval))
        .left(
            sparkline.caption(),
            row ->
                pictures.computeIfAbsent(
                    new Picture(
                        rules.modelFor(row.key).grid(),
                        beliefs.apply(row.key, ArmState.visible(row.arm))),
                    picture -> sparkline.draw(picture.belief.posterior(picture.grid))))
        .right("P(highest)", row -> chanceOfBest(row, Goal.MAX))
        .right("P(lowest)", row -> chanceOfBest(row, Goal.MIN))
        .left("note", this::note)
        .print(rows, terminal);
  }

  private static String count(long count) {
    return count < 1000
        ? Long.toString(count)
        : count(count / 1000) + "," + Long.toString(1000 + count % 1000).substring(1);
  }

  private static String inMemory(Row row) {
    return Math.round(row.inUse.trials()) == row.trials
        ? ""
        : count(Math.round(row.inUse.successes())) + " of " + count(Math.round(row.inUse.trials()));
  }

  private String chanceOfBest(Row row, Goal goal) {
    Double chance = pBest.get(row.subject());
    return chance != null
            && rules.modelFor(row.key).policy() instanceof Policy.Arms arms
            && arms.goal() == goal
        ? Rates.chance(chance)
        : "";
  }

  private String note(Row row) {
    List<String> notes = new ArrayList<>();
    firing.getOrDefault(row.subject(), Set.of()).forEach(name -> notes.add("ALERT " + name));
    if (row.changedAt != null) {
      notes.add("changed " + row.changedAt.toString().replace(":00Z", "Z"));
    }
    if (newArms.contains(row.subject())) {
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
