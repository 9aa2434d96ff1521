package dev.credence.internal.cli;

import dev.credence.internal.decision.Evaluation;
import dev.credence.internal.options.ConfigOption;
import dev.credence.internal.options.FileOptions;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.terminal.EvaluationTable;
import dev.credence.internal.terminal.FileReading;
import dev.credence.internal.terminal.Terminal;
import dev.credence.message.BadInput;
import dev.credence.message.Observation;
import dev.credence.message.Reason;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "evaluate",
    description =
        "Estimate from a log of decisions what an even split, and each arm alone, would have earned.")
final class EvaluateCommand implements Callable<Integer> {
  enum Print {
    TABLE,
    JSON
  }

  @Parameters(
      paramLabel = "FILE",
      description =
          "The decisions with their outcomes: CSV, TSV or JSON Lines; - is standard input.")
  private String file;

  @Option(
      names = "--probability",
      paramLabel = "COLUMN",
      description = "The probability with which each row's arm was chosen (default: probability).")
  private String probabilityColumn = "probability";

  @Option(
      names = "--print",
      paramLabel = "WHAT",
      description = "table (the default), or json for JSON Lines.")
  private Print print = Print.TABLE;

  @Mixin private ConfigOption config;

  @Mixin private FileOptions options;

  private final Terminal terminal;
  private double probability;

  EvaluateCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    // No setting matters here, but every command takes the file, and says if it is wrong.
    config.load();
    Evaluation evaluation = new Evaluation();
    FileReading.read(
        file,
        options.logFormat(probabilityColumn),
        options.skipBad,
        terminal,
        (event, line) -> {
          if (!(event instanceof Observation seen)) {
            throw new BadInput(Reason.BAD_FIELD, "this row is not a decision with its outcome");
          }
          evaluation.add(seen, probability);
        },
        chosenWith -> probability = chosenWith);
    List<Evaluation.Result> results = evaluation.results();
    if (results.isEmpty()) {
      terminal.say("There are no decisions.");
    }
    if (print == Print.JSON) {
      results.forEach(result -> terminal.print(JsonOutput.encodeRecord(result)));
    } else if (!results.isEmpty()) {
      EvaluationTable.print(results, terminal);
    }
    terminal.flush();
    return 0;
  }
}
