package dev.credence.internal.terminal;

import dev.credence.internal.file.BadFile;
import dev.credence.internal.file.EventFile;
import dev.credence.internal.file.EventSink;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.apache.commons.io.input.BoundedInputStream;

/** One reading of a file for a command: it shows progress, and stops at bad rows or skips them. */
public final class FileReading implements EventSink {
  private static final int ROWS_SHOWN = 5;

  private final String name;
  private final boolean skipBad;
  private final Terminal terminal;
  private final ObjLongConsumer<Event> events;
  private final DoubleConsumer probabilities;
  private final Supplier<String> shareRead;
  private long rows;
  private long skipped;
  private long totals;

  private FileReading(
      String name,
      boolean skipBad,
      Terminal terminal,
      ObjLongConsumer<Event> events,
      DoubleConsumer probabilities,
      Supplier<String> shareRead) {
    this.probabilities = probabilities;
    this.name = name;
    this.skipBad = skipBad;
    this.terminal = terminal;
    this.events = events;
    this.shareRead = shareRead;
  }

  /** Reads a file, or for "-" standard input. */
  public static void read(
      String file,
      EventFile format,
      boolean skipBad,
      Terminal terminal,
      ObjLongConsumer<Event> events)
      throws IOException {
    read(file, format, skipBad, terminal, events, _ -> {});
  }

  /** Reads a log of decisions, and gives each one's probability just before its event. */
  public static void read(
      String file,
      EventFile format,
      boolean skipBad,
      Terminal terminal,
      ObjLongConsumer<Event> events,
      DoubleConsumer probabilities)
      throws IOException {
    boolean piped = file.equals("-");
    String name = piped ? "standard input" : file;
    if (!piped && Files.isDirectory(Path.of(file))) {
      throw new IllegalArgumentException(file + " is a folder, not a file");
    }
    long size = piped ? 0 : Files.size(Path.of(file));
    try (BoundedInputStream input =
        BoundedInputStream.builder()
            .setInputStream(piped ? terminal.in : Files.newInputStream(Path.of(file)))
            .get()) {
      FileReading reading =
          new FileReading(
              name,
              skipBad,
              terminal,
              events,
              probabilities,
              () -> size == 0 ? "" : " (" + 100 * input.getCount() / size + "%)");
      format.read(input, reading);
      reading.finish();
    } catch (BadFile e) {
      throw new IllegalArgumentException(name + ", " + e.getMessage(), e);
    }
  }

  @Override
  public void event(Event event, long line) {
    events.accept(event, line);
    if (++rows % 4096 == 0) {
      terminal.progress(() -> "Reading %s: line %,d%s".formatted(name, line, shareRead.get()));
    }
  }

  @Override
  public void chosenWith(double probability) {
    probabilities.accept(probability);
  }

  @Override
  public void bad(BadInput bad, long line) {
    if (!skipBad) {
      String advice =
          bad.reason() == Reason.MISSING_FIELD && rows == 0
              ? "; flags such as --key and --outcome name the fields, nested ones as in /page/slot"
              : "";
      throw new BadFile(line, bad.getMessage() + advice);
    }
    if (++skipped <= ROWS_SHOWN) {
      terminal.say("Skipping " + name + ", line " + line + ": " + bad.getMessage());
    }
  }

  @Override
  public void total(String label, long line) {
    if (++totals <= ROWS_SHOWN) {
      terminal.say(
          "Leaving out %s, line %d: %s is a row of totals."
              .formatted(name, line, BadInput.quote(label)));
    }
  }

  private void finish() {
    terminal.endProgress();
    if (totals > ROWS_SHOWN) {
      terminal.say("Rows of totals left out of %s: %,d.".formatted(name, totals));
    }
    if (skipped > 0) {
      terminal.say("Bad rows skipped in %s: %,d.".formatted(name, skipped));
    }
  }
}
