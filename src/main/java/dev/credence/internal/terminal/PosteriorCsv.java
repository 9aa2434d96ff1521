package dev.credence.internal.terminal;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.credence.internal.output.Rates;
import dev.credence.internal.terminal.Findings.Row;
import dev.credence.message.Choice;
import dev.credence.message.Ranking;
import dev.credence.posterior.Goal;
import dev.credence.posterior.Lift;
import java.io.StringWriter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Posteriors as CSV. Every column is always there, and rates are fractions. */
final class PosteriorCsv {
  /** These tell an interval's ends apart after 10^12 trials, and a spreadsheet keeps them all. */
  private static final int DIGITS = 15;

  private final Map<String, Function<Row, String>> columns = new LinkedHashMap<>();
  private final Findings findings;

  PosteriorCsv(Findings findings) {
    this.findings = findings;
    columns.put("key", row -> SpreadsheetText.of(row.key()));
    columns.put("arm", row -> SpreadsheetText.of(row.arm()));
    columns.put("successes", row -> Long.toString(row.successes()));
    columns.put("trials", row -> Long.toString(row.trials()));
    number("mean", row -> Optional.of(row.mean()));
    number("low", row -> Optional.of(row.interval().low()));
    number("high", row -> Optional.of(row.interval().high()));
    number("effectiveSuccesses", row -> Optional.of(row.inUse().successes()));
    number("effectiveTrials", row -> Optional.of(row.inUse().trials()));
    number("pending", row -> Optional.of(row.pending()));
    number("payoff", row -> findings.choiceOf(row).map(Choice::payoff));
    number("pHighest", row -> findings.chanceOfBest(row, Goal.MAX));
    number("pLowest", row -> findings.chanceOfBest(row, Goal.MIN));
    number("lift", row -> findings.liftOf(row).map(Lift::median));
    number("liftLow", row -> findings.liftOf(row).map(Lift::low));
    number("liftHigh", row -> findings.liftOf(row).map(Lift::high));
    columns.put("note", findings::note);
  }

  private void number(String heading, Function<Row, Optional<Double>> value) {
    columns.put(
        heading, row -> value.apply(row).map(number -> Rates.plain(number, DIGITS)).orElse(""));
  }

  void print(Terminal terminal, @Nullable Ranking order) {
    List<Row> rows = findings.rows(order);
    StringWriter line = new StringWriter();
    // Without a byte-order mark Excel misreads UTF-8. Some programs trip over one, so plain names
    // go without.
    if (rows.stream()
        .anyMatch(
            row -> (row.key() + row.arm() + findings.note(row)).chars().anyMatch(c -> c > '~'))) {
      line.append('\uFEFF');
    }
    CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).bufferSize(0).build(line);
    UnaryOperator<String> shown =
        terminal.showsOutput() ? Terminal::printable : UnaryOperator.identity();
    Consumer<Collection<String>> print =
        cells -> {
          csv.writeRecord(cells);
          terminal.print(line.getBuffer().substring(0, line.getBuffer().length() - 1));
          line.getBuffer().setLength(0);
        };
    print.accept(columns.keySet());
    rows.forEach(row ->
        print.accept(columns.values().stream().map(cell -> shown.apply(cell.apply(row))).toList()));
  }
}
