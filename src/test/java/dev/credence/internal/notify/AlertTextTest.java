package dev.credence.internal.notify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.model.Model;
import dev.credence.internal.settings.Configuration;
import dev.credence.message.Alert;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class AlertTextTest {
  private static String text(
      String key, String state, @Nullable Double probability, @Nullable Double mean) {
    Model model =
        Configuration.parse(
                "models: [{match: '*', memory: all, prior: {mean: 0.000002, strength: 1000000}, alerts: [{name: high, above: 0.000005}]}]")
            .rules()
            .modelFor(key);
    return AlertText.of(
        new Alert(
            key,
            "left",
            "high",
            state,
            probability,
            Instant.EPOCH,
            Instant.parse("2026-03-01T08:30:00.123Z"),
            1,
            2,
            mean,
            null),
        model);
  }

  @Test
  void itGivesTheRateTheLimitAndTheTime() {
    assertThat(text("solder", Alert.FIRING, 0.9999, 1.23e-5))
        .isEqualTo(
            "Firing: `high` on `solder`, arm `left`. The rate is about 12.3 ppm, and the probability that it is above 5 ppm is over 99.9%. Events up to 2026-03-01T08:30:00Z.");
    assertThat(text("solder", Alert.FIRING, 0.9999, 0.02)).contains("about 2%", "above 5 ppm");
    assertThat(text("solder", Alert.RESOLVED, null, null))
        .isEqualTo("Resolved: `high` on `solder`, arm `left`. Its counts or its rule are gone.");
  }

  @Test
  void aNameCannotMentionLinkOrBreakTheLine() {
    assertThat(text("`<!channel>\u2028<http://a|b>&", Alert.FIRING, 0.995, 1e-5))
        .contains("`'&lt;!channel&gt; &lt;http://a|b&gt;&amp;`");
  }
}
