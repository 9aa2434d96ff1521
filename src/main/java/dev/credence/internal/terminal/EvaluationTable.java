package dev.credence.internal.terminal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.decision.Evaluation;
import dev.credence.internal.output.Rates;
import dev.credence.message.Estimate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What policies would have earned, as a table for people. */
public final class EvaluationTable {
  private EvaluationTable() {}

  public static void print(List<Evaluation.Result> results, Terminal terminal) {
    List<String> policies = List.of("logged", "even", "arm");
    List<Evaluation.Result> rows =
        results.stream()
            .sorted(
                Comparator.comparing(Evaluation.Result::key, NaturalOrder.OF_NAMES)
                    .thenComparingInt(row -> policies.indexOf(row.policy()))
                    .thenComparing(row -> requireNonNullElse(row.arm(), ""), NaturalOrder.OF_NAMES))
            .toList();
    new TextTable<Evaluation.Result>()
        .left("key", Evaluation.Result::key)
        .left(
            "policy",
            row ->
                row.arm() != null
                    ? "only " + row.arm()
                    : row.policy().equals("even") ? "an even split" : "as logged")
        .right(
            "rate",
            row ->
                interval(row)
                    .map(interval -> Rates.format(requireNonNull(row.rate()), interval))
                    .orElse(""))
        .left("95% interval", row -> interval(row).map(Rates::format).orElse(""))
        .right("effective trials", row -> PosteriorTable.count(Math.round(row.effectiveTrials())))
        .left("note", row -> requireNonNullElse(row.warning(), ""))
        .print(rows, terminal);
  }

  private static Optional<Estimate.Interval> interval(Evaluation.Result row) {
    return Optional.ofNullable(row.low())
        .map(low -> new Estimate.Interval(0.95, low, requireNonNull(row.high())));
  }
}
