package dev.credence.internal.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.IntRange;

class TrialIdsTest {
  private static byte[] packed(String id) {
    return TrialIds.write(id, Packer.of(Format.TRIAL_EVENTS)).toBytes();
  }

  @Property(seed = "1", tries = 3000)
  void aUuidIsShortAndEveryIdThatLooksLikeOneKeepsItsSpelling(
      @ForAll long high,
      @ForAll long low,
      @ForAll @IntRange(max = 35) int place,
      @ForAll @CharRange(from = 0, to = 'z') char other) {
    String uuid = new UUID(high, low).toString();
    String before = uuid.substring(0, place);
    String after = uuid.substring(place + 1);

    assertThat(packed(uuid)).hasSize(18);
    assertThat(
            List.of(
                uuid,
                uuid.toUpperCase(Locale.ROOT),
                before + other + after,
                before + '\uff11' + after,
                before + after,
                uuid + other))
        .allSatisfy(id ->
            assertThat(TrialIds.read(new Unpacker(Format.TRIAL_EVENTS, packed(id)))).isEqualTo(id));
  }
}
