package dev.credence.internal.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.time.Instant;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class JsonShapesTest {
  @Property(seed = "1", tries = 1000)
  void aTimeIsWrittenAsJavaWritesIt(
      @ForAll @LongRange(min = -1_000_000_000, max = 300_000_000_000L) long seconds,
      @ForAll @IntRange(max = 999) int millis)
      throws JsonProcessingException {
    for (long nanos : new long[] {0, millis * 1_000_000L, millis * 1000L, millis}) {
      Instant time = Instant.ofEpochSecond(seconds, nanos);
      assertThat(JsonShapes.MAPPER.writeValueAsString(time)).isEqualTo("\"" + time + "\"");
    }
  }
}
