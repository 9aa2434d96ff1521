package dev.credence.streams;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.credence.config.ModelBuilder;
import dev.credence.config.Settings;
import dev.credence.internal.topology.Driver;
import dev.credence.kafka.CredenceSerdes;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import dev.credence.message.Reject;
import dev.credence.message.Reward;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Credence in a user's topology, as its author would test it. */
class CredenceTest {
  private static StreamsBuilder host() {
    StreamsBuilder builder = new StreamsBuilder();
    KStream<String, Event> events =
        builder.stream("sales", Consumed.with(Serdes.String(), Serdes.String()))
            .mapValues((id, sale) ->
                sale.equals("bought")
                    ? Reward.of(id)
                    : Observation.of(sale, false).withTrialId(id));
    Credence credence = Credence.addTo(builder, Settings.defaults(), events);
    credence
        .snapshots()
        .mapValues(snapshot -> snapshot.successes() + "/" + snapshot.trials())
        .to("counts", Produced.with(Serdes.String(), Serdes.String()));
    credence
        .rejects()
        .mapValues(Reject::reason)
        .to("reasons", Produced.with(Serdes.String(), Serdes.String()));
    return builder;
  }

  @Test
  void aUsersOwnStreamFeedsItAndGetsTypedOutputs(@TempDir Path folder) {
    try (Driver driver = new Driver(host(), folder)) {
      driver.input("sales").pipeInput("1", "home");
      driver.input("sales").pipeInput("2", "home");
      driver.input("sales").pipeInput("2", "bought");
      assertThat(driver.output("counts", Serdes.String()).readKeyValuesToList())
          .containsExactly(KeyValue.pair("home", "1/2"));
    }
  }

  /**
   * Streams numbers it by the nodes before it, and under another name its contents would be lost.
   */
  @Test
  void aUsersUnnamedStoreKeepsTheNameThatItHadUnderTheFirstRelease() {
    StreamsBuilder builder = new StreamsBuilder();
    Credence.addTo(builder, Settings.defaults(), builder.<String, Observation>stream("in"))
        .snapshots()
        .groupByKey()
        .count();
    assertThat(builder.build().describe().toString())
        .contains("[KSTREAM-AGGREGATE-STATE-STORE-0000000015]");
  }

  @Test
  void itLearnsItsPriorUnderTheTestDriver(@TempDir Path folder) {
    StreamsBuilder builder = new StreamsBuilder();
    KStream<String, Observation> events =
        builder.stream("parts", Consumed.with(Serdes.String(), Serdes.String()))
            .mapValues((line, parts) ->
                Observation.counted(line, Long.parseLong(parts) / 100, Long.parseLong(parts)));
    Credence.addTo(
            builder, Settings.builder().model("*", ModelBuilder::learnedPrior).build(), events)
        .snapshots()
        .to("rates", Produced.with(Serdes.String(), CredenceSerdes.snapshots()));
    try (Driver driver = new Driver(builder, folder)) {
      IntStream.range(0, 50)
          .forEach(
              line -> driver.input("parts").pipeInput("line" + line, line == 0 ? "2" : "1000"));
      IntStream.range(0, 4)
          .forEach(second -> driver.driver.advanceWallClockTime(Duration.ofSeconds(1)));
      assertThat(
              requireNonNull(
                      driver
                          .output("rates", CredenceSerdes.snapshots())
                          .readKeyValuesToMap()
                          .get("line0"))
                  .estimate()
                  .mean())
          .isCloseTo(0.01, within(0.001));
    }
  }

  @Test
  void oneStepOfTheTestDriversClockPublishesAllThatIsDue(@TempDir Path folder) {
    try (Driver driver = new Driver(host(), folder)) {
      IntStream.range(0, 3000).forEach(i -> driver.input("sales").pipeInput("id" + i, "page" + i));
      assertThat(driver.output("counts", Serdes.String()).getQueueSize()).isEqualTo(3000);
    }
  }

  @Test
  void trialsAndRewardsExpireUnderTheTestDriver(@TempDir Path folder) {
    try (Driver driver = new Driver(host(), folder)) {
      driver.input("sales").pipeInput("1", "home");
      driver.input("sales").pipeInput("stray", "bought");
      driver.driver.advanceWallClockTime(Duration.ofMinutes(74));
      assertThat(driver.output("reasons", Serdes.String()).isEmpty()).isTrue();

      driver.driver.advanceWallClockTime(Duration.ofMinutes(2));
      assertThat(driver.output("reasons", Serdes.String()).readValuesToList())
          .containsExactly("unmatched-reward");
      driver.input("sales").pipeInput("1", "home");
      assertThat(driver.output("counts", Serdes.String()).readKeyValuesToMap())
          .containsEntry("home", "0/2");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "processing.guarantee,at_least_once,exactly_once_v2",
    "enable.transactional.statestores,true,false",
    "group.protocol,streams,classic"
  })
  void aHostUnderWhichItWouldGoWrongIsRefusedWithTheCure(
      String property, String given, String needed, @TempDir Path folder) {
    assertThatThrownBy(() -> new Driver(host(), folder, Map.of(property, given)).close())
        .hasStackTraceContaining("Credence needs " + property + "=" + needed);
  }

  /** Such events come during the commit itself, after the processor's last turn. */
  @Test
  void eventsThatACacheReleasesAtACommitAreInThatCommit(@TempDir Path folder) {
    StreamsBuilder builder = new StreamsBuilder();
    KStream<String, Observation> events =
        builder.stream("sales", Consumed.with(Serdes.String(), Serdes.String()))
            .groupByKey()
            .count(Materialized.as("sold"))
            .toStream()
            .mapValues(count -> Observation.of("k", count > 1));
    Credence.addTo(builder, Settings.defaults(), events)
        .snapshots()
        .mapValues(snapshot -> snapshot.successes() + "/" + snapshot.trials())
        .to("counts", Produced.with(Serdes.String(), Serdes.String()));
    try (Driver driver = new Driver(builder, folder)) {
      Stream.of("a", "b", "a", "a").forEach(id -> driver.input("sales").pipeInput(id, ""));
      assertThat(driver.output("counts", Serdes.String()).readValuesToList())
          .containsExactly("2/4");
    }
  }
}
