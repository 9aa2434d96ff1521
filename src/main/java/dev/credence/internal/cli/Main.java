package dev.credence.internal.cli;

import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.terminal.Terminal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point. Exit status: 0 done, 2 bad input or settings, 1 anything else. */
@Command(
    name = "credence",
    description = "Live Bayesian rates and weighted decisions on Kafka.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.class,
    scope = CommandLine.ScopeType.INHERIT,
    usageHelpAutoWidth = true,
    sortOptions = false)
public final class Main implements CommandLine.IVersionProvider {
  private static final int BAD_INPUT = 2;
  private static final int FAILED = 1;

  /** Picocli calls this. */
  public Main() {}

  /** Runs a command and exits. */
  public static void main(String[] args) {
    // Kafka's log would bury the few lines that matter.
    System.setProperty(
        "org.slf4j.simpleLogger.defaultLogLevel",
        System.getenv().getOrDefault("CREDENCE_LOG", "off"));
    System.setProperty("org.slf4j.simpleLogger.showDateTime", "true");
    // It would log each poll that is cut short at its limit of bytes as an error.
    System.setProperty(
        "org.slf4j.simpleLogger.log.org.apache.kafka.clients.consumer.internals.CompletedFetch",
        "off");
    System.exit(run(Terminal.system(), args));
  }

  static int run(Terminal terminal, String... args) {
    CommandLine command = new CommandLine(new Main());
    subcommandsFor(args, terminal).forEach(command::addSubcommand);
    command
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((failure, given) -> misused(failure, terminal))
        .setExecutionExceptionHandler((failure, failed, parsed) -> explain(failure, terminal));
    try {
      return command.execute(args);
    } catch (OutOfMemoryError e) {
      terminal.say("credence: out of memory; allow more with, for example, JAVA_OPTS=-Xmx4g");
      return FAILED;
    }
  }

  /** Picocli is slow to set a command up, so the rest are left out once one is named. */
  private static List<Object> subcommandsFor(String[] args, Terminal terminal) {
    List<Object> all =
        List.of(
            new DemoCommand(terminal),
            new RunCommand(terminal),
            new BrokerCommand(terminal),
            new SendCommand(terminal),
            new TailCommand(terminal),
            new AnalyzeCommand(terminal),
            new EvaluateCommand(terminal),
            new ShowCommand(terminal),
            new DecideCommand(terminal),
            new ArmCommand(terminal),
            new CheckCommand(terminal),
            new ResetCommand(terminal));
    String first = args.length == 0 ? "" : args[0];
    return all.stream()
        .filter(each -> each.getClass().getAnnotation(Command.class).name().equals(first))
        .findAny()
        .map(List::of)
        .orElse(all);
  }

  private static int misused(CommandLine.ParameterException failure, Terminal terminal) {
    terminal.say("credence: " + failure.getMessage());
    if (failure instanceof CommandLine.UnmatchedArgumentException unknown
        && !unknown.getSuggestions().isEmpty()) {
      terminal.say("Did you mean " + unknown.getSuggestions().getFirst() + "?");
    }
    terminal.say("See `" + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
    return BAD_INPUT;
  }

  private static int explain(Exception failure, Terminal terminal) throws Exception {
    if (failure instanceof Terminal.OutputClosed) {
      return 0;
    }
    if (failure instanceof NoSuchFileException missing) {
      terminal.say("credence: there is no file " + missing.getFile());
      return BAD_INPUT;
    }
    if (failure instanceof IllegalArgumentException || failure instanceof ClusterProblem) {
      terminal.say("credence: " + failure.getMessage());
      return failure instanceof ClusterProblem ? FAILED : BAD_INPUT;
    }
    if (failure instanceof IOException
        || failure instanceof UncheckedIOException
        || failure instanceof KafkaException) {
      terminal.say(new ClusterProblem("credence", failure).getMessage());
      return FAILED;
    }
    throw failure;
  }

  @Override
  public String[] getVersion() {
    return new String[] {"Credence " + Main.class.getPackage().getImplementationVersion()};
  }
}
