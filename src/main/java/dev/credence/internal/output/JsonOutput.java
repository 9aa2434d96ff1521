package dev.credence.internal.output;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.credence.message.Alert;
import dev.credence.message.ArmChange;
import dev.credence.message.Decision;
import dev.credence.message.Estimate;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.HistoryStep;
import dev.credence.message.KeyPosteriors;
import dev.credence.message.Observation;
import dev.credence.message.Reject;
import dev.credence.message.Request;
import dev.credence.message.Retraction;
import dev.credence.message.Reward;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON of every record that Credence writes. {@link JsonShapes} says how each looks. */
public final class JsonOutput {
  private static final ObjectWriter WHOLE = JsonShapes.MAPPER.writer();
  private static final ObjectWriter WITHOUT_ESTIMATE =
      JsonShapes.MAPPER.writerWithView(JsonShapes.WithoutEstimate.class);
  private static final int SLOTS = 4096;
  private static final int MOST_BYTES_REMEMBERED = 8192;

  @SuppressWarnings("ArrayRecordComponent")
  private record Rendered(Estimate estimate, byte[] json) {}

  /**
   * Printing a grid is most of a snapshot's cost, and sparse keys share their estimate. The entries
   * are immutable, so threads may share the slots with no lock.
   */
  private static final @Nullable Rendered[] RENDERED = new Rendered[SLOTS];

  private JsonOutput() {}

  public static byte[] encode(Snapshot snapshot) {
    return join(write(WITHOUT_ESTIMATE, snapshot), render(snapshot.estimate()));
  }

  /** Encodes a snapshot with its posterior as whole numbers, each a decimal string. */
  public static byte[] encode(Snapshot snapshot, List<BigInteger> exactWeights) {
    List<String> digits = exactWeights.stream().map(BigInteger::toString).toList();
    return join(encode(snapshot), write(WHOLE, Map.of("exactWeights", digits)));
  }

  public static byte[] encode(Weights weights) {
    return write(WHOLE, weights);
  }

  public static byte[] encode(Decision decision) {
    return write(WHOLE, decision);
  }

  public static byte[] encode(Alert alert) {
    return write(WHOLE, alert);
  }

  public static byte[] encode(HistoryStep step) {
    return write(WHOLE, step);
  }

  public static byte[] encodeList(List<? extends Record> records) {
    return write(WHOLE, records);
  }

  /** Returns a record, or a list of them, as a part for a larger document. */
  public static JsonNode tree(Object records) {
    try {
      return JsonShapes.MAPPER.readTree(write(WHOLE, records));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Encodes a record that only a command prints. */
  public static byte[] encodeRecord(Record any) {
    return write(WHOLE, any);
  }

  public static byte[] encodeHistory(List<HistoryStep> steps) {
    return write(WHOLE, Map.of("history", steps));
  }

  public static byte[] encode(Reject reject) {
    return write(WHOLE, reject);
  }

  public static byte[] encode(KeyPosteriors key) {
    return write(WHOLE, key);
  }

  /** Encodes an event as Credence's own topics take it. */
  public static byte[] encode(Event event) {
    return write(
        WHOLE,
        switch (event) {
          case Observation seen -> JsonShapes.ObservationShape.of(seen, false);
          case Retraction(Observation taken) -> JsonShapes.ObservationShape.of(taken, true);
          case ArmChange change -> JsonShapes.ArmChangeShape.of(change);
          case Forget forget -> new JsonShapes.ForgetShape(forget.key(), forget.arm(), true);
          case Reward _, Request _ -> event;
        });
  }

  @SuppressWarnings("ReferenceEquality") // Comparing by value would cost as much as printing.
  private static byte[] render(Estimate estimate) {
    int slot = System.identityHashCode(estimate) & (SLOTS - 1);
    Rendered rendered = RENDERED[slot];
    if (rendered == null || rendered.estimate != estimate) {
      rendered = new Rendered(estimate, write(WHOLE, estimate));
      if (rendered.json.length <= MOST_BYTES_REMEMBERED) {
        RENDERED[slot] = rendered;
      }
    }
    return rendered.json;
  }

  /** Returns one object with the fields of two, neither of which is empty. */
  private static byte[] join(byte[] first, byte[] second) {
    byte[] joined = Arrays.copyOf(first, first.length + second.length - 1);
    System.arraycopy(second, 0, joined, first.length - 1, second.length);
    joined[first.length - 1] = ',';
    return joined;
  }

  private static byte[] write(ObjectWriter writer, Object value) {
    try {
      return writer.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
