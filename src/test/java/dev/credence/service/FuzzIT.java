package dev.credence.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.fields.JsonScannerTest;
import dev.credence.internal.file.BadFile;
import dev.credence.internal.file.EventFile;
import dev.credence.internal.file.EventSink;
import dev.credence.internal.input.EventKind;
import dev.credence.internal.input.Mapping;
import dev.credence.internal.input.Reading;
import dev.credence.internal.input.RecordReader;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.schema.DecoderTest;
import dev.credence.internal.schema.TopicFormat;
import dev.credence.internal.settings.BadSettings;
import dev.credence.internal.settings.Configuration;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jazzer on the readers: whatever the bytes, they give a result or one of their own errors. */
@Tag("long")
public class FuzzIT {
  private static final EventSink DISCARD =
      new EventSink() {
        @Override
        public void event(Event event, long line) {}

        @Override
        public void bad(BadInput bad, long line) {}
      };

  @ParameterizedTest
  @ValueSource(strings = {"Batches", "EventFiles", "SettingsFiles", "BinaryValues", "ScannedJson"})
  void findsNothingInAMinute(String target, @TempDir Path folder) throws IOException {
    Path corpus = Files.createDirectory(folder.resolve("corpus"));
    PathUtils.copyDirectory(Path.of("config"), corpus);
    Files.writeString(
        corpus.resolve("counts"),
        "key,arm,successes,trials,time,trialId\nk,a,1,1,2026-03-01T00:00:00Z,7\n");
    Files.writeString(
        corpus.resolve("nested"),
        "{\"a\":[{\"b\":-1.5e3},\"\\u00e9é\"],\"b\":{\"a\":null,\"é\":true},\"c\":\"[0]\"}");
    List<String> arguments =
        List.of(
            "--target_class=" + FuzzIT.class.getName() + "$" + target,
            "--instrumentation_includes=dev.credence.**",
            "-max_total_time=60",
            "-max_len=400",
            "-timeout=20",
            "-rss_limit_mb=4096",
            corpus.toString());
    try (Child jazzer = Child.java(folder, "com.code_intelligence.jazzer.Jazzer", arguments)) {
      int status = jazzer.awaitExit(Duration.ofMinutes(3));
      assertThat(status).as(jazzer.output().replaceAll("(?m)^(#|INFO).*\n", "")).isZero();
      jazzer
          .output()
          .lines()
          .filter(line -> line.startsWith("Done"))
          .forEach(line -> System.out.println(target + ": " + line));
    }
  }

  /** Each line is a record, which must read the same in a batch as alone, and survive a rewrite. */
  public static final class Batches {
    private Batches() {}

    public static void fuzzerTestOneInput(byte[] input) {
      List<byte[]> values =
          new String(input, StandardCharsets.ISO_8859_1)
              .lines()
              .map(line -> line.getBytes(StandardCharsets.ISO_8859_1))
              .toList();
      for (EventKind kind : EventKind.values()) {
        RecordReader batch =
            new RecordReader(List.of(Mapping.standard(kind)), TopicFormat.STANDARD);

        for (byte[] value : values) {
          Reading reading = batch.read(null, value, name -> null);
          BadInput fault = reading.fault();
          Object read = fault == null ? reading.events().get(0) : fault.reason();
          assertThat(read).isEqualTo(attempt(() -> RecordReader.readOne(kind, value)));
          if (read instanceof Event event) {
            assertThat(RecordReader.readOne(kind, JsonOutput.encode(event))).isEqualTo(event);
          }
        }
      }
    }

    private static Object attempt(Supplier<Event> reading) {
      try {
        return reading.get();
      } catch (BadInput bad) {
        return bad.reason();
      }
    }
  }

  public static final class EventFiles {
    private EventFiles() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
      try {
        new EventFile(Mapping.standard(EventKind.OBSERVATIONS), UTF_8, null, List.of(), false)
            .read(new ByteArrayInputStream(input), DISCARD);
      } catch (BadFile refusal) {
        assertThat(refusal).hasMessageStartingWith("line ");
      }
    }
  }

  public static final class BinaryValues {
    private BinaryValues() {}

    public static void fuzzerTestOneInput(byte[] input) {
      DecoderTest.fuzzerTestOneInput(input);
    }
  }

  public static final class ScannedJson {
    private ScannedJson() {}

    public static void fuzzerTestOneInput(byte[] input) {
      JsonScannerTest.agreesWithJackson(input);
    }
  }

  public static final class SettingsFiles {
    private SettingsFiles() {}

    public static void fuzzerTestOneInput(byte[] input) {
      try {
        Configuration.parse(new String(input, UTF_8))
            .rules()
            .models()
            .forEach(model -> model.grid().posterior(3, 4));
      } catch (BadSettings refusal) {
        assertThat(refusal).hasMessageStartingWith("settings");
      }
    }
  }
}
