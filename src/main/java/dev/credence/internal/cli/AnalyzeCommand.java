package dev.credence.internal.cli;

import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.evidence.Detail;
import dev.credence.internal.file.EventFile;
import dev.credence.internal.ingest.EventSource;
import dev.credence.internal.input.EventKind;
import dev.credence.internal.model.Model;
import dev.credence.internal.model.Rules;
import dev.credence.internal.options.ConfigOption;
import dev.credence.internal.options.FileOptions;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.output.Origin;
import dev.credence.internal.settings.Durations;
import dev.credence.internal.state.Analysis;
import dev.credence.internal.terminal.FileReading;
import dev.credence.internal.terminal.Report;
import dev.credence.internal.terminal.Terminal;
import dev.credence.message.BadInput;
import dev.credence.message.Observation;
import dev.credence.message.Ranking;
import dev.credence.posterior.Goal;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "analyze", description = "Compute posteriors from a file, with no broker.")
final class AnalyzeCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "CSV, TSV or JSON Lines; - is standard input.")
  private String file;

  @Option(
      names = "--print",
      paramLabel = "WHAT",
      description = "table (the default), or as JSON Lines: snapshots, weights, alerts or history.")
  private Report.@Nullable Kind print;

  @Option(
      names = "--step",
      paramLabel = "LENGTH",
      description = "Print the history in steps of this length, such as 15m, 1h or 7d.")
  private @Nullable String step;

  @Option(
      names = "--goal",
      paramLabel = "GOAL",
      description =
          "max if the highest rate is the best, as with clicks, or min if the lowest is, as with defects (default: the model's goal, or max).")
  private @Nullable Goal goal;

  @Option(
      names = "--control",
      paramLabel = "ARM",
      description = "Give every other arm's lift over this one.")
  private @Nullable String control;

  @Option(
      names = "--prior",
      paramLabel = "PRIOR",
      description =
          "uniform, or learned: sparse keys and arms borrow from the others (default: the model's prior, or uniform).")
  private @Nullable String prior;

  @Option(
      names = "--sort",
      paramLabel = "ORDER",
      description = "highest or lowest: list the arms by the near end of their interval.")
  private @Nullable Ranking sort;

  @Option(
      names = "--rewards",
      paramLabel = "FILE",
      description = "Rewards for the trials that have ids.")
  private @Nullable String rewards;

  @Option(
      names = "--exact",
      description = "Print snapshots with each posterior as whole numbers, too.")
  private boolean exact;

  @Mixin private ConfigOption config;
  @Mixin private FileOptions options;

  private final Terminal terminal;
  private boolean anyTime;
  private boolean anyControl;

  AnalyzeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    Rules rules = rules();
    Report.Kind kind =
        requireNonNullElse(
            print,
            exact ? Report.Kind.SNAPSHOTS : step != null ? Report.Kind.HISTORY : Report.Kind.TABLE);
    if (step != null && kind != Report.Kind.HISTORY) {
      throw new IllegalArgumentException("--step goes with --print history");
    }
    if (exact && kind != Report.Kind.SNAPSHOTS) {
      throw new IllegalArgumentException("--exact goes with --print snapshots");
    }
    if (sort != null && kind != Report.Kind.TABLE && kind != Report.Kind.SNAPSHOTS) {
      throw new IllegalArgumentException("--sort goes with the table, or with --print snapshots");
    }
    long now = System.currentTimeMillis();
    Report report = new Report(kind, exact, options.skipBad, rules, terminal);
    Detail detail =
        switch (kind) {
          case TABLE, ALERTS -> Detail.ALERTS;
          case SNAPSHOTS, WEIGHTS -> Detail.POSTERIORS;
          case HISTORY -> Detail.history(step == null ? null : Durations.step(step));
        };
    Analysis analysis = new Analysis(rules, detail, report, now);
    read(file, options.format(EventKind.OBSERVATIONS), analysis);
    if (control != null && !anyControl) {
      throw new IllegalArgumentException(
          "the control " + BadInput.quote(control) + " is not an arm in " + file);
    }
    if (rewards != null) {
      read(rewards, options.rewardsFormat(), analysis);
    }
    if (kind == Report.Kind.HISTORY) {
      analysis.history(each -> terminal.print(JsonOutput.encode(each)));
    } else if (sort != null && kind == Report.Kind.SNAPSHOTS) {
      analysis.publishRanked(sort);
    } else {
      analysis.publish();
    }
    report.finish(analysis::belief, sort);
    if (!anyTime && kind == Report.Kind.HISTORY) {
      terminal.say(
          "No row has a time, so all of them count as happening now. Name the column with --time.");
    }
    if (!anyTime && report.usedMemory()) {
      terminal.say(
          "No row has a time, so the model's memory had no effect. Name the column with --time.");
    }
    return 0;
  }

  private Rules rules() throws IOException {
    Rules rules = config.load().rules();
    Goal chosenGoal = goal;
    String chosenControl = control;
    rules = chosenGoal == null ? rules : rules.withArms(arms -> arms.withGoal(chosenGoal));
    // Only some models' keys need have the control, so it is checked against the file.
    rules =
        chosenControl == null
            ? rules
            : rules.withArms(
                arms ->
                    arms.arms().isEmpty() || arms.arms().containsKey(chosenControl)
                        ? arms.withControl(chosenControl)
                        : arms);
    if (prior == null) {
      return rules;
    }
    if (!prior.equalsIgnoreCase("learned") && !prior.equalsIgnoreCase("uniform")) {
      throw new IllegalArgumentException(
          "--prior must be learned or uniform; any other goes in a model of the settings");
    }
    return rules.withPrior(
        prior.equalsIgnoreCase("learned") ? Model.PriorKind.LEARNED : Model.PriorKind.STATED);
  }

  private void read(String name, EventFile format, Analysis analysis) throws IOException {

    Instant now = Instant.now();
    AtomicLong future = new AtomicLong();
    FileReading.read(
        name,
        format,
        options.skipBad,
        terminal,
        (event, line) -> {
          if (event instanceof Observation seen && seen.time() != null) {
            anyTime = true;
            if (seen.time().isAfter(now)) {
              future.incrementAndGet();
            }
          }
          anyControl |=
              control != null && event instanceof Observation seen && control.equals(seen.arm());
          analysis.add(event, new Row(name, line));
        });
    if (future.get() > 0) {
      terminal.say(
          "%,d rows of %s have a time in the future, and count as happening now. Local times need --time-zone."
              .formatted(future.get(), name));
    }
  }

  private record Row(String file, long line) implements EventSource {
    @Override
    public long timestamp() {
      return -1;
    }

    @Override
    public Origin origin() {
      return new Origin(file, 0, line);
    }

    @Override
    public byte[] packedHeaders() {
      return new byte[0];
    }
  }
}
