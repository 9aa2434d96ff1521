package dev.credence.format;

import dev.credence.message.Alert;
import dev.credence.message.Choice;
import dev.credence.message.Decision;
import dev.credence.message.Estimate;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.KeyPosteriors;
import dev.credence.message.Observation;
import dev.credence.message.Reject;
import dev.credence.message.Request;
import dev.credence.message.Reward;
import dev.credence.message.Snapshot;
import dev.credence.message.Weights;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON of every record that Credence writes. */
public final class JsonOutput {
  private static final int SLOTS = 4096;
  private static final int MOST_BYTES_REMEMBERED = 8192;

  @SuppressWarnings("ArrayRecordComponent")
  private record Rendered(Estimate estimate, byte[] json) {}

  /**
   * Printing a grid is most of a snapshot's cost, and quiet keys share their estimate. The entries
   * are immutable, so threads may share the slots with no lock.
   */
  private static final @Nullable Rendered[] RENDERED = new Rendered[SLOTS];

  private JsonOutput() {}

  /** Encodes a snapshot. */
  public static byte[] encode(Snapshot snapshot) {
    return JsonObject.join(
        JsonObject.encode(snapshot, JsonOutput::counts), render(snapshot.estimate()));
  }

  /** Encodes a snapshot with its posterior as whole numbers, each a decimal string. */
  public static byte[] encode(Snapshot snapshot, List<BigInteger> exactWeights) {
    List<String> digits = exactWeights.stream().map(BigInteger::toString).toList();
    return JsonObject.join(
        encode(snapshot), JsonObject.encode(digits, (all, out) -> out.texts("exactWeights", all)));
  }

  /** Encodes a key's weights. */
  public static byte[] encode(Weights weights) {
    return JsonObject.encode(
        weights,
        (w, out) ->
            out.text("key", w.key())
                .time(w.time())
                .text("goal", w.goal())
                .objects("choices", w.choices(), JsonOutput::choice));
  }

  /** Encodes a decision. */
  public static byte[] encode(Decision decision) {
    return JsonObject.encode(
        decision,
        (d, out) -> {
          out.text("id", d.id()).text("key", d.key()).time(d.time()).text("trigger", d.trigger());
          out.text("choice", d.choice())
              .whole("index", d.index())
              .real("probability", d.probability());
          out.raw("value", d.value()).objects("choices", d.choices(), JsonOutput::choice);
        });
  }

  /** Encodes an alert. */
  public static byte[] encode(Alert alert) {
    return JsonObject.encode(alert, JsonOutput::alert);
  }

  /** Encodes a reject. */
  public static byte[] encode(Reject reject) {
    return JsonObject.encode(reject, JsonOutput::reject);
  }

  /** Encodes all that is known of a key. */
  public static byte[] encode(KeyPosteriors key) {
    return JsonObject.encode(
        key,
        (k, out) -> {
          out.text("key", k.key());
          out.objects(
              "snapshots",
              k.snapshots(),
              (snapshot, inner) -> estimate(snapshot.estimate(), counts(snapshot, inner)));
          out.objects("choices", k.choices().isEmpty() ? null : k.choices(), JsonOutput::choice);
        });
  }

  /** Encodes an event as Credence's own topics take it. */
  public static byte[] encode(Event event) {
    return JsonObject.encode(event, JsonOutput::event);
  }

  @SuppressWarnings("ReferenceEquality") // Comparing by value would cost as much as printing.
  private static byte[] render(Estimate estimate) {
    int slot = System.identityHashCode(estimate) & (SLOTS - 1);
    Rendered rendered = RENDERED[slot];
    if (rendered == null || rendered.estimate != estimate) {
      rendered = new Rendered(estimate, JsonObject.encode(estimate, JsonOutput::estimate));
      if (rendered.json.length <= MOST_BYTES_REMEMBERED) {
        RENDERED[slot] = rendered;
      }
    }
    return rendered.json;
  }

  private static JsonObject counts(Snapshot s, JsonObject out) throws IOException {
    out.text("key", s.key()).text("arm", s.arm()).text("model", s.model()).time(s.time());
    out.whole("successes", s.successes()).whole("trials", s.trials());
    return out.object(
        "effective",
        s.effective(),
        (c, inner) -> inner.real("successes", c.successes()).real("trials", c.trials()));
  }

  private static void estimate(Estimate e, JsonObject out) throws IOException {
    out.real("mean", e.mean()).real("sd", e.sd()).real("median", e.median());
    out.object(
        "credibleInterval",
        e.credibleInterval(),
        (i, inner) -> inner.real("mass", i.mass()).real("low", i.low()).real("high", i.high()));
    out.real("predictive", e.predictive()).object("levels", e.levels(), JsonOutput::levels);
    out.real("expectedRank", e.expectedRank())
        .flag("poorFit", e.poorFit())
        .flag("mostlyPrior", e.mostlyPrior());
    out.reals("support", e.support()).reals("probs", e.probs());
  }

  private static void levels(Map<String, Double> levels, JsonObject out) throws IOException {
    for (Map.Entry<String, Double> level : levels.entrySet()) {
      out.real(level.getKey(), level.getValue());
    }
  }

  private static void choice(Choice c, JsonObject out) throws IOException {
    out.text("choice", c.choice()).real("probability", c.probability()).real("pBest", c.pBest());
    out.real("expectedLoss", c.expectedLoss()).real("mean", c.mean()).raw("value", c.value());
    out.flag("new", c.isNew()).real("pBestTried", c.pBestTried());
  }

  private static void alert(Alert a, JsonObject out) throws IOException {
    out.text("key", a.key()).text("arm", a.arm()).text("alert", a.alert()).text("state", a.state());
    out.real("probability", a.probability()).time(a.time());
    out.whole("successes", a.successes()).whole("trials", a.trials());
  }

  private static void reject(Reject r, JsonObject out) throws IOException {
    out.text("reason", r.reason()).text("message", r.message()).text("topic", r.topic());
    out.whole("partition", r.partition()).whole("offset", r.offset()).text("value", r.value());
  }

  private static void event(Event event, JsonObject out) throws IOException {
    if (event instanceof Observation o) {
      out.text("key", o.key()).text("arm", o.arm());
      if (o.trials() == 1) {
        out.raw("outcome", Boolean.toString(o.successes() == 1));
      } else {
        out.whole("successes", o.successes()).whole("trials", o.trials());
      }
      out.text("trialId", o.trialId()).time(o.time());
    } else if (event instanceof Reward r) {
      out.text("trialId", r.trialId()).text("key", r.key()).text("arm", r.arm()).time(r.time());
    } else if (event instanceof Forget f) {
      out.text("key", f.key()).text("arm", f.arm()).flag("forget", true);
    } else if (event instanceof Request r) {
      out.text("key", r.key()).text("id", r.id()).texts("arms", r.arms());
      out.text("stickyKey", r.stickyKey()).flag("explain", r.explain());
    }
  }
}
