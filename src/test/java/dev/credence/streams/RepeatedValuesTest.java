package dev.credence.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.config.Settings;
import dev.credence.engine.Intake;
import dev.credence.engine.Repeat;
import dev.credence.message.Observation;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.streams.TestInputTopic;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Values that are looked up must count just as those that are parsed. */
class RepeatedValuesTest {
  private static Map<String, String> countsAfter(
      Path stateDir, Consumer<TestInputTopic<String, String>> sender) {
    try (Driver driver = new Driver(Driver.service(Settings.defaults()), stateDir)) {
      sender.accept(driver.input("credence.observations"));
      Map<String, String> counts = new HashMap<>();
      driver
          .json("credence.snapshots")
          .forEach(
              s -> counts.put(s.get("key").asText(), s.get("successes") + "/" + s.get("trials")));
      return counts;
    }
  }

  @Test
  void aRepeatedValueKeepsItsOwnRecordKey(@TempDir Path stateDir) {
    assertThat(
            countsAfter(
                stateDir,
                input -> {
                  for (int i = 0; i < 300; i++) {
                    input.pipeInput("record" + i % 2, "{\"outcome\":true}");
                    input.pipeInput("record" + i % 2, "{\"key\":\"k\",\"outcome\":" + i % 2 + "}");
                  }
                }))
        .isEqualTo(Map.of("record0", "150/150", "record1", "150/150", "k", "150/300"));
  }

  @Property(seed = "1", tries = 20)
  void aValueIsFoundOnlyAsItself(@ForAll long seed) {
    Random random = new Random(seed);
    RepeatedValues repeated = new RepeatedValues();
    Map<ByteBuffer, Repeat> remembered = new HashMap<>();
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (int i = 0; i < 20_000; i++) {
      byte[] value = new byte[8 + random.nextInt(121)];
      value[random.nextInt(value.length)] = (byte) random.nextInt(8);
      records.add(new ConsumerRecord<>("events", 0, i, null, value));
      if (i % 2 == 0) {
        repeated.remember(
            value.clone(),
            remembered.computeIfAbsent(
                ByteBuffer.wrap(value), unused -> Intake.repeatOf(Observation.of("k", true))));
      }
    }
    @Nullable Repeat[] found = new Repeat[records.size()];
    assertThat(repeated.sift(records, found)).hasSizeBetween(1, records.size() / 2);
    assertThat(IntStream.range(0, found.length).filter(i -> found[i] != null))
        .allMatch(
            i -> Objects.equals(found[i], remembered.get(ByteBuffer.wrap(records.get(i).value()))));
  }
}
