package dev.credence.internal.cli;

import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.dashboard.ReportData;
import dev.credence.internal.dashboard.ReportPage;
import dev.credence.internal.evidence.Detail;
import dev.credence.internal.file.EventFile;
import dev.credence.internal.ingest.EventSource;
import dev.credence.internal.input.EventKind;
import dev.credence.internal.model.Rules;
import dev.credence.internal.options.ConfigOption;
import dev.credence.internal.options.FileOptions;
import dev.credence.internal.options.ModelOptions;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.output.Origin;
import dev.credence.internal.settings.Durations;
import dev.credence.internal.state.Analysis;
import dev.credence.internal.terminal.FileReading;
import dev.credence.internal.terminal.Printout;
import dev.credence.internal.terminal.Terminal;
import dev.credence.message.BadInput;
import dev.credence.message.Observation;
import dev.credence.message.Ranking;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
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
      description =
          "table (the default), csv, or as JSON Lines: snapshots, weights, alerts or history.")
  private Printout.@Nullable Kind print;

  @Option(
      names = "--step",
      paramLabel = "LENGTH",
      description = "Give the history in steps of this length, such as 15m, 1h or 7d.")
  private @Nullable String step;

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Also write the dashboard of this file, as one page.")
  private @Nullable Path report;

  @Mixin private ModelOptions models;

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
    Rules rules = models.applyTo(config.load().rules());
    Printout.Kind kind = kind();
    Duration length = step == null ? null : Durations.step(step);
    checkReportFile();
    long now = System.currentTimeMillis();
    Printout printout = new Printout(kind, exact, options.skipBad, rules, terminal);
    Detail detail =
        switch (kind) {
          case TABLE, CSV, ALERTS -> Detail.ALERTS;
          case SNAPSHOTS, WEIGHTS -> Detail.POSTERIORS;
          case HISTORY -> Detail.history(length);
        };
    Analysis analysis = new Analysis(rules, detail, printout::reject, now);
    // A report's history is kept apart, so that the length of its steps changes no posterior.
    Analysis past =
        new Analysis(
            rules,
            Detail.history(requireNonNullElse(length, Duration.ofMinutes(1))),
            reportedAlready -> {},
            now);
    List<Analysis> analyses = report == null ? List.of(analysis) : List.of(analysis, past);
    read(file, options.format(EventKind.OBSERVATIONS), analyses);
    String control = models.control();
    if (control != null && !anyControl) {
      throw new IllegalArgumentException(
          "the control " + BadInput.quote(control) + " is not an arm in " + file);
    }
    if (rewards != null) {
      read(rewards, options.rewardsFormat(), analyses);
    }
    if (kind == Printout.Kind.HISTORY) {
      analysis.history(each -> terminal.print(JsonOutput.encode(each)));
    } else if (sort != null && kind == Printout.Kind.SNAPSHOTS) {
      analysis.publishRanked(sort, printout);
    } else {
      analysis.publish(printout, printout::showsWeightsOf);
    }
    if (report != null) {
      String name =
          file.equals("-") ? "standard input" : String.valueOf(Path.of(file).getFileName());
      ReportData data = new ReportData(rules, Instant.ofEpochMilli(now), name, anyTime, length);
      Files.writeString(
          report, ReportPage.html(data.json(analysis.keys(), past.keys(), printout.alerts())));
    }
    printout.finish(analysis::belief, sort);
    if (!anyTime && kind == Printout.Kind.HISTORY) {
      terminal.say(
          "No row has a time, so all of them count as happening now. Name the column with --time.");
    }
    if (!anyTime && printout.usedMemory()) {
      terminal.say(
          "No row has a time, so the model's memory had no effect. Name the column with --time.");
    }
    return 0;
  }

  private Printout.Kind kind() {
    boolean stepped = step != null && report == null;
    Printout.Kind kind =
        requireNonNullElse(
            print,
            exact
                ? Printout.Kind.SNAPSHOTS
                : stepped ? Printout.Kind.HISTORY : Printout.Kind.TABLE);
    if (stepped && kind != Printout.Kind.HISTORY) {
      throw new IllegalArgumentException("--step goes with --print history, or with --report");
    }
    if (exact && kind != Printout.Kind.SNAPSHOTS) {
      throw new IllegalArgumentException("--exact goes with --print snapshots");
    }
    if (sort != null && !kind.isTabular() && kind != Printout.Kind.SNAPSHOTS) {
      throw new IllegalArgumentException(
          "--sort goes with the table, or with --print csv or snapshots");
    }
    if (report != null && !kind.isTabular()) {
      throw new IllegalArgumentException("--report goes with the table, or with --print csv");
    }
    return kind;
  }

  /** The name must end in .html, or "--report counts.csv" could overwrite the data. */
  private void checkReportFile() {
    if (report == null) {
      return;
    }
    if (!report.toString().matches("(?is).*\\.html?") || Files.isDirectory(report)) {
      throw new IllegalArgumentException(
          "--report names the page to write, such as report.html, but is "
              + BadInput.quote(report.toString()));
    }
    Path folder = report.toAbsolutePath().resolveSibling("");
    if (!Files.isDirectory(folder)) {
      throw new IllegalArgumentException("the folder " + folder + " of --report does not exist");
    }
  }

  private void read(String name, EventFile format, List<Analysis> analyses) throws IOException {
    String control = models.control();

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
          for (Analysis analysis : analyses) {
            analysis.add(event, new Row(name, line));
          }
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
