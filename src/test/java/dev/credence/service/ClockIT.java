package dev.credence.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.credence.internal.broker.EmbeddedBroker;
import dev.credence.internal.broker.Ports;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Alert;
import dev.credence.message.Counts;
import dev.credence.message.Forget;
import dev.credence.message.Observation;
import dev.credence.message.Reward;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An instance's clock is wrong, or is put right. The tests need libfaketime. */
@Tag("long")
class ClockIT {
  private static final String LINE =
      "models: [{match: line, memory: {window: 1h}, prior: {mean: 0.01, strength: 200}, alerts: [{name: high, above: 0.02}]}]";

  /**
   * Returns a command that runs a process whose clock is off by what the file says, such as "+1d".
   */
  private static List<String> withClock(Path file, String offset) throws IOException {
    Files.writeString(file, offset);
    try (Stream<Path> found =
        Files.find(
            Path.of("/usr/lib"), 3, (path, attributes) -> path.endsWith("libfaketimeMT.so.1"))) {
      Optional<Path> library = found.findAny();
      assumeTrue(library.isPresent(), "libfaketime is not installed");
      return List.of(
          "env",
          "LD_PRELOAD=" + library.get(),
          "FAKETIME_TIMESTAMP_FILE=" + file,
          "FAKETIME_CACHE_DURATION=1",
          "FAKETIME_DONT_FAKE_MONOTONIC=1",
          "FAKETIME_FORCE_MONOTONIC_FIX=0");
    }
  }

  @Test
  void aRunWithAClockThatWasADayFastLeavesNothingFrozen(@TempDir Path folder) throws IOException {
    List<String> fast = withClock(folder.resolve("clock"), "+1d");
    try (EmbeddedBroker broker =
            EmbeddedBroker.start(
                folder.resolve("broker"),
                0,
                Map.of("log.message.timestamp.after.max.ms", "172800000"));
        Bed bed = new Bed(folder, broker.bootstrapServers(), LINE)) {
      Child wrong = bed.launch("one", Child.USUAL_HEAP, fast).awaitRunning();
      new Api(wrong)
          .call(
              "POST",
              "/v1/observations",
"""
{"key":"line","successes":1,"trials":100}
{"key":"gone","outcome":true,"trialId":1}
{"key":"gone","forget":true}
""");
      bed.awaitCounts(Map.of("line", new Counts(1, 100)));
      wrong.stop();
      bed.start("one");
      bed.send(
          Observation.counted("line", 500, 1000),
          Observation.of("gone", false).withTrialId("1"),
          Observation.of("gone", false).withTrialId("2"),
          Reward.of("2"));
      bed.awaitCounts(Map.of("line", new Counts(501, 1100), "gone", new Counts(1, 2)));
      Bed.eventually(() ->
          assertThat(bed.read(Topic.ALERTS, Alert.class))
              .extracting(Alert::state)
              .containsExactly("firing"));
    }
  }

  private static void assertDecisionsSeeEarlierObservations(Bed bed, Runnable halfWay) {
    for (int round = 1; round <= 30; round++) {
      if (round == 10) {
        halfWay.run();
      }
      Observation seen = Observation.of("k", true).withArm("a").withTrialId("t" + round);
      bed.sendTo(
          bed.topic(Topic.OBSERVATIONS), round % 3, new String(JsonOutput.encode(seen), UTF_8));
      assertThat(bed.decide("k")).isCloseTo((round + 1.0) / (round + 2), within(1e-4));
    }
    bed.awaitCounts(Map.of("k|a", new Counts(30, 30)));
  }

  /** The step is longer than any of the test's waits. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void countingAndTheOrderOfRequestsOutlastAStepBack(boolean embedded, @TempDir Path folder)
      throws IOException {
    Path clock = folder.resolve("clock");
    List<String> faked = withClock(clock, "+0");
    int port = Ports.orAnyFree(0);
    try (Child broker =
            embedded
                ? Child.credence(faked, Child.USUAL_HEAP, folder, "broker", "--kafka-port=" + port)
                    .awaitRunning()
                : null;
        Bed bed = new Bed(folder, embedded ? "127.0.0.1:" + port : Brokers.shared(), "")) {
      Child instance = bed.launch("one", Child.USUAL_HEAP, faked).awaitRunning();
      assertDecisionsSeeEarlierObservations(
          bed, () -> Uncheck.run(() -> Files.writeString(clock, "-10m")));
      Bed.eventually(
          () -> assertThat(instance.output()).contains("The clock has gone back by 600 s"));
      Api api = new Api(instance);
      api.call("POST", "/v1/observations", "{\"key\":1,\"outcome\":1}{\"key\":1,\"outcome\":1}");
      bed.awaitCounts(Map.of("k|a", new Counts(30, 30), "1", new Counts(2, 2)));
    }
  }

  @Test
  void instancesWhoseClocksDifferKeepRequestsAndForgetsInOrder(@TempDir Path folder)
      throws IOException {
    List<String> slow = withClock(folder.resolve("clock"), "-10m");
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      Child right = bed.start("one");
      bed.launch("two", Child.USUAL_HEAP, slow).awaitRunning();
      assertDecisionsSeeEarlierObservations(bed, () -> {});
      bed.send(new Forget("k", null));
      bed.awaitCounts(Map.of());
      right.stop();
      bed.send(Observation.of("k", true).withArm("a").withTrialId("t1"));
      bed.awaitCounts(Map.of("k|a", new Counts(1, 1)));
    }
  }
}
