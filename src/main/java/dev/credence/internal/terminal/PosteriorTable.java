package dev.credence.internal.terminal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.evidence.ArmState;
import dev.credence.message.Alert;
import dev.credence.message.Choice;
import dev.credence.message.Counts;
import dev.credence.message.Estimate;
import dev.credence.message.KeyPosteriors;
import dev.credence.message.Ranking;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import dev.credence.posterior.Goal;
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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Posteriors as a table for people. */
public final class PosteriorTable {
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

  /** Draws an arm's posterior. */
  interface Pictures {
    String draw(Sparkline sparkline, String key, @Nullable String arm);
  }

  private final List<Row> rows = new ArrayList<>();
  private final Map<Subject, Double> pBest = new HashMap<>();
  private final Map<Subject, Choice> choices = new HashMap<>();
  private final Set<String> keysWhereLowestIsBest = new HashSet<>();
  private final Set<Subject> winners = new HashSet<>();
  private final Map<Subject, Set<String>> firing = new HashMap<>();

  PosteriorTable() {}

  /** Prints what a running instance has said of a key. */
  public static void print(KeyPosteriors key, Terminal terminal) {
    PosteriorTable table = new PosteriorTable();
    key.snapshots().forEach(table::add);
    table.add(new Weights(key.key(), Instant.EPOCH, key.goal(), key.choices(), key.winner()));
    Map<String, Estimate> estimates =
        key.snapshots().stream()
            .collect(
                Collectors.toMap(snapshot -> ArmState.nameOf(snapshot.arm()), Snapshot::estimate));
    table.print(
        terminal,
        null,
        (sparkline, name, arm) -> {
          Estimate estimate = requireNonNull(estimates.get(ArmState.nameOf(arm)));
          return estimate.support() == null
              ? ""
              : sparkline.draw(estimate.support(), requireNonNull(estimate.probs()));
        });
    if (!key.choices().isEmpty()) {
      terminal.print("");
      new TextTable<Choice>()
          .left("choice", Choice::choice)
          .right(
              "probability",
              choice -> choice.probability() == 0 ? "0%" : Rates.chance(choice.probability()))
          .print(
              key.choices().stream()
                  .sorted(Comparator.comparing(Choice::choice, NaturalOrder.OF_NAMES))
                  .toList(),
              terminal);
    }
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
      if (choice.isNew()
          || choice.paused()
          || choice.payoff() != null
          || choice.share() != null
          || choice.lift() != null) {
        choices.put(arm, choice);
      }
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
            new Subject(alert.key(), requireNonNullElse(alert.arm(), "")),
            unused -> new TreeSet<>());
    if (alert.isFiring()) {
      names.add(alert.alert());
    } else {
      names.remove(alert.alert());
    }
  }

  void print(Terminal terminal, @Nullable Ranking order, Pictures pictures) {
    if (rows.isEmpty()) {
      terminal.say("There are no observations.");
      return;
    }
    rows.sort(
        Comparator.comparing(Row::key, NaturalOrder.OF_NAMES)
            .thenComparing(Row::arm, NaturalOrder.OF_NAMES));
    if (order != null) {
      rows.sort(Comparator.comparingDouble(row -> -order.score(row.interval)));
    }
    Sparkline sparkline = Sparkline.spanning(rows.stream().map(Row::interval).toList());

    boolean oneMass = rows.stream().map(row -> row.interval.mass()).distinct().count() == 1;
    // Most rows of a long table share their figures with others, and rounding them is slow.
    Map<Estimate.Interval, String> intervals = new HashMap<>();
    Map<Map.Entry<Double, Estimate.Interval>, String> rates = new HashMap<>();
    new TextTable<Row>()
        .left("key", Row::key)
        .left("arm", Row::arm)
        .right("successes", row -> count(row.successes))
        .right("trials", row -> count(row.trials))
        .right("in memory", PosteriorTable::inMemory)
        .right("to come", row -> row.pending < 0.5 ? "" : count(Math.round(row.pending)))
        .right(
            "rate",
            row ->
                rates.computeIfAbsent(
                    Map.entry(row.mean, row.interval),
                    unused -> Rates.format(row.mean, row.interval)))
        .left(
            oneMass ? Rates.plain(100 * rows.get(0).interval.mass(), 6) + "% interval" : "interval",
            row -> intervals.computeIfAbsent(row.interval, Rates::format))
        .left(
            sparkline.caption(),
            row -> pictures.draw(sparkline, row.key, ArmState.visible(row.arm)))
        .right(
            "payoff",
            row ->
                choiceOf(row).map(Choice::payoff).map(payoff -> Rates.plain(payoff, 6)).orElse(""))
        .right("P(highest)", row -> chanceOfBest(row, Goal.MAX))
        .right("P(lowest)", row -> chanceOfBest(row, Goal.MIN))
        .left("lift", row -> choiceOf(row).map(Choice::lift).map(Rates::format).orElse(""))
        .left("note", this::note)
        .print(rows, terminal);
  }

  private Optional<Choice> choiceOf(Row row) {
    return Optional.ofNullable(choices.get(row.subject()));
  }

  static String count(long count) {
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
    return chance != null && keysWhereLowestIsBest.contains(row.key) == (goal == Goal.MIN)
        ? Rates.chance(chance)
        : "";
  }

  private String note(Row row) {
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
