package dev.credence.internal.terminal;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.output.Rates;
import dev.credence.internal.terminal.Findings.Row;
import dev.credence.message.Choice;
import dev.credence.message.Estimate;
import dev.credence.message.KeyPosteriors;
import dev.credence.message.Ranking;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import dev.credence.posterior.Goal;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Posteriors as a table for people. */
public final class PosteriorTable {
  /** Draws an arm's posterior. */
  interface Pictures {
    String draw(Sparkline sparkline, String key, @Nullable String arm);
  }

  private final Findings findings;

  PosteriorTable(Findings findings) {
    this.findings = findings;
  }

  /** Prints what a running instance has said of a key. */
  public static void print(KeyPosteriors key, Terminal terminal) {
    Findings findings = new Findings();
    key.snapshots().forEach(findings::add);
    findings.add(new Weights(key.key(), Instant.EPOCH, key.goal(), key.choices(), key.winner()));
    Map<String, Estimate> estimates =
        key.snapshots().stream()
            .collect(
                Collectors.toMap(snapshot -> ArmState.nameOf(snapshot.arm()), Snapshot::estimate));
    new PosteriorTable(findings)
        .print(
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

  void print(Terminal terminal, @Nullable Ranking order, Pictures pictures) {
    List<Row> rows = findings.rows(order);
    if (rows.isEmpty()) {
      terminal.say("There are no observations.");
      return;
    }
    // The posterior of an arm with next to no trials is so wide that it would flatten all the
    // others.
    List<Row> tried = rows.stream().filter(findings::isTried).toList();
    Sparkline sparkline =
        Sparkline.spanning(
            (2 * tried.size() > rows.size() ? tried : rows).stream().map(Row::interval).toList());

    boolean oneMass = rows.stream().map(row -> row.interval().mass()).distinct().count() == 1;
    // Most rows of a long table share their figures with others, and rounding them is slow.
    Map<Estimate.Interval, String> intervals = new HashMap<>();
    Map<Map.Entry<Double, Estimate.Interval>, String> rates = new HashMap<>();
    new TextTable<Row>()
        .left("key", Row::key)
        .left("arm", Row::arm)
        .right("successes", row -> count(row.successes()))
        .right("trials", row -> count(row.trials()))
        .right("in memory", PosteriorTable::inMemory)
        .right("to come", row -> row.pending() < 0.5 ? "" : count(Math.round(row.pending())))
        .right(
            "rate",
            row ->
                rates.computeIfAbsent(
                    Map.entry(row.mean(), row.interval()),
                    _ -> Rates.format(row.mean(), row.interval())))
        .left(
            oneMass
                ? Rates.plain(100 * rows.getFirst().interval().mass(), 6) + "% interval"
                : "interval",
            row -> intervals.computeIfAbsent(row.interval(), Rates::format))
        .left(
            sparkline.caption(),
            row -> pictures.draw(sparkline, row.key(), ArmState.visible(row.arm())))
        .right(
            "payoff",
            row ->
                findings
                    .choiceOf(row)
                    .map(Choice::payoff)
                    .map(payoff -> Rates.plain(payoff, 6))
                    .orElse(""))
        .right("P(highest)", row -> chanceOfBest(row, Goal.MAX))
        .right("P(lowest)", row -> chanceOfBest(row, Goal.MIN))
        .left("lift", row -> findings.liftOf(row).map(Rates::format).orElse(""))
        .left("note", findings::note)
        .print(rows, terminal);
  }

  static String count(long count) {
    return count < 1000
        ? Long.toString(count)
        : count(count / 1000) + "," + Long.toString(1000 + count % 1000).substring(1);
  }

  private static String inMemory(Row row) {
    return Math.round(row.inUse().trials()) == row.trials()
        ? ""
        : count(Math.round(row.inUse().successes()))
            + " of "
            + count(Math.round(row.inUse().trials()));
  }

  private String chanceOfBest(Row row, Goal goal) {
    return findings.chanceOfBest(row, goal).map(Rates::chance).orElse("");
  }
}
