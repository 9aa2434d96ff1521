package dev.credence.internal.output;

import com.ethlo.time.ITU;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonView;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.credence.message.ArmChange;
import dev.credence.message.Choice;
import dev.credence.message.Decision;
import dev.credence.message.Estimate;
import dev.credence.message.KeyPosteriors;
import dev.credence.message.Observation;
import dev.credence.message.Snapshot;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the records in {@code dev.credence.message} look in JSON. Each component is a field of the
 * same name, and is left out if it is null or false. Only the exceptions are declared here.
 */
final class JsonShapes {
  /** The Jackson view of a snapshot that leaves its estimate out. */
  interface WithoutEstimate {}

  static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .defaultPropertyInclusion(JsonInclude.Value.ALL_NON_NULL)
          .withConfigOverride(
              boolean.class,
              flags ->
                  flags.setInclude(
                      JsonInclude.Value.construct(JsonInclude.Include.NON_DEFAULT, null)))
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .addModule(new SimpleModule().addSerializer(Instant.class, new TimeShape()))
          .addMixIn(Snapshot.class, SnapshotShape.class)
          .addMixIn(Choice.class, ChoiceShape.class)
          .addMixIn(Decision.class, DecisionShape.class)
          .addMixIn(Decision.Slot.class, DecisionShape.class)
          .addMixIn(KeyPosteriors.class, KeyPosteriorsShape.class)
          .build();

  private JsonShapes() {}

  /** Writes what {@link Instant#toString} gives, in a fraction of its time. */
  private static final class TimeShape extends JsonSerializer<Instant> {
    private static final Instant END_OF_FOUR_DIGITS = Instant.parse("9999-12-31T00:00:00Z");

    @Override
    public void serialize(Instant time, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      int nanos = time.get(ChronoField.NANO_OF_SECOND);
      boolean isUsual =
          nanos % 1_000_000 == 0
              && time.isAfter(Instant.EPOCH)
              && time.isBefore(END_OF_FOUR_DIGITS);
      out.writeString(
          isUsual
              ? ITU.formatUtc(time.atOffset(ZoneOffset.UTC), nanos == 0 ? 0 : 3)
              : time.toString());
    }
  }

  interface SnapshotShape {
    @JsonUnwrapped
    @JsonView(Estimate.class)
    Estimate estimate();
  }

  interface ChoiceShape {
    @JsonRawValue
    String value();

    @JsonProperty("new")
    boolean isNew();
  }

  interface DecisionShape {
    @JsonRawValue
    String value();
  }

  interface KeyPosteriorsShape {
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    List<Choice> choices();
  }

  /** An observation of one trial has an outcome, and any other has counts. */
  record ObservationShape(
      String key,
      @Nullable String arm,
      @Nullable Boolean outcome,
      @Nullable Long successes,
      @Nullable Long trials,
      @Nullable String trialId,
      @Nullable Instant time,
      boolean retract) {
    static ObservationShape of(Observation seen, boolean retract) {
      boolean single = seen.trials() == 1;
      return new ObservationShape(
          seen.key(),
          seen.arm(),
          single ? seen.successes() == 1 : null,
          single ? null : seen.successes(),
          single ? null : seen.trials(),
          seen.trialId(),
          seen.time(),
          retract);
    }
  }

  /** A share that is freed is written as null, which differs from one that is left out. */
  record ArmChangeShape(String key, String arm, ObjectNode set, @Nullable Instant time) {
    static ArmChangeShape of(ArmChange change) {
      ObjectNode set =
          MAPPER
              .createObjectNode()
              .put("paused", change.paused())
              .put("payoff", change.payoff())
              .put("share", change.share());
      set.removeIf(JsonNode::isNull);
      return new ArmChangeShape(
          change.key(),
          change.arm(),
          change.freesShare() ? set.putNull("share") : set,
          change.time());
    }
  }

  record ForgetShape(String key, @Nullable String arm, boolean forget) {}
}
