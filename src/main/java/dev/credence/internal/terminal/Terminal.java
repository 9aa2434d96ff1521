package dev.credence.internal.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The standard streams: data goes to one, and messages to the other. Always UTF-8. */
public final class Terminal {
  /** The reader of our output has gone, as {@code head} does when it has enough. */
  public static final class OutputClosed extends RuntimeException {}

  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069\\u2028\\u2029]");
  private static final long PROGRESS_PERIOD_NANOS = Duration.ofMillis(250).toNanos();

  final InputStream in;
  private final OutputStream out;
  private final PrintStream err;
  private final boolean interactive;
  private long progressAt = System.nanoTime();
  private boolean showingProgress;

  public Terminal(InputStream in, OutputStream out, OutputStream err, boolean interactive) {
    this.in = in;
    this.out = new BufferedOutputStream(out, 1 << 16);
    this.err = new PrintStream(err, true, UTF_8);
    this.interactive = interactive;
  }

  @SuppressWarnings("SystemConsoleNull")
  public static Terminal system() {
    // Java cannot ask about standard error alone, so the launcher says.
    boolean interactive =
        Boolean.parseBoolean(
            System.getProperty("credence.terminal", String.valueOf(System.console() != null)));
    return new Terminal(
        System.in, new FileOutputStream(FileDescriptor.out), System.err, interactive);
  }

  /** Returns true if a person reads the data, and not a pipe or a file. The launcher says so. */
  @SuppressWarnings("SystemConsoleNull")
  public boolean showsOutput() {
    return interactive
        && Boolean.parseBoolean(
            System.getProperty(
                "credence.terminalOutput", String.valueOf(System.console() != null)));
  }

  /** Spells out control characters, so that a user's text cannot drive the terminal. */
  public static String printable(String text) {
    // Nearly all text is plain, and a pattern is slow to find that out.
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || (c > '~' && c < '\u00a0') || (c >= '\u2028' && c <= '\u2069')) {
        return spelledOut(text);
      }
    }
    return text;
  }

  private static String spelledOut(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  public void say(@Nullable String message) {
    endProgress();
    String.valueOf(message).lines().map(Terminal::printable).forEach(err::println);
  }

  /** Shows a line that the next one replaces: only on a terminal, and only now and then. */
  public void progress(Supplier<String> line) {
    if (interactive && System.nanoTime() - progressAt > PROGRESS_PERIOD_NANOS) {
      err.print("\r" + printable(line.get()) + "\033[K");
      err.flush();
      progressAt = System.nanoTime();
      showingProgress = true;
    }
  }

  void endProgress() {
    if (showingProgress) {
      err.print("\r\033[K");
      err.flush();
      showingProgress = false;
    }
  }

  public void print(String line) {
    print(line.getBytes(UTF_8));
  }

  public void print(byte[] line) {
    try {
      out.write(line);
      out.write('\n');
    } catch (IOException e) {
      throw failed(e);
    }
  }

  public void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw failed(e);
    }
  }

  private static RuntimeException failed(IOException e) {
    return "Broken pipe".equals(e.getMessage()) ? new OutputClosed() : new UncheckedIOException(e);
  }
}
