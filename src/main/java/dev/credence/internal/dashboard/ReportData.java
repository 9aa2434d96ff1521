package dev.credence.internal.dashboard;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.model.Rules;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.publish.History;
import dev.credence.internal.state.PublishedKeys;
import dev.credence.message.Alert;
import dev.credence.message.BadInput;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that the dashboard would ask the API for, about the keys of a file. The dashboard's
 * report-api.js reads it.
 */
public final class ReportData {
  /** A browser opens this many at once with ease. */
  private static final int MOST_ARMS = 2000;

  private static final int MOST_STEPS = 50_000;
  private static final int MOST_CHARACTERS = 50_000_000;

  /**
   * Unless a length of step is given, many arms get longer steps so as to stay near this number.
   */
  private static final int USUAL_STEPS = 100_000;

  private final ObjectNode summary = JsonNodeFactory.instance.objectNode();
  private final PublishedKeys published;
  private final Instant time;
  private final @Nullable Duration step;

  /**
   * Takes the name of the file, whether its rows have times, and the length of the steps if one is
   * asked for.
   */
  public ReportData(
      Rules rules, Instant time, String file, boolean hasTimes, @Nullable Duration step) {
    published = new PublishedKeys(rules);
    this.time = time;
    this.step = step;
    summary.put("file", file).put("time", time.toString()).put("hasTimes", hasTimes);
  }

  private static int countArms(List<KeyState> keys) {
    int arms = keys.stream().mapToInt(KeyState::size).sum();
    if (arms > MOST_ARMS) {
      throw new IllegalArgumentException(
          "a report holds up to %,d keys or arms, and this file has %,d; report on a part of it, or use --print csv"
              .formatted(MOST_ARMS, arms));
    }
    return arms;
  }

  /**
   * Returns the JSON, or throws {@link IllegalArgumentException} if it is too much for one page.
   * The two lists have the same keys in the same order.
   *
   * @param pasts the keys as an analysis has them that keeps their history
   * @param changes every alert that has fired or resolved, in order
   */
  public String json(List<KeyState> keys, List<KeyState> pasts, List<Alert> changes) {
    int stepsOfAnArm = Math.min(History.CHARTED_STEPS, USUAL_STEPS / Math.max(1, countArms(keys)));
    summary.set("alerts", JsonOutput.tree(firingAtTheEnd(changes)));
    ArrayNode described = summary.putArray("keys");
    long size = 0;
    for (int i = 0; i < keys.size(); i++) {
      if (keys.get(i).size() > 0) {
        // Text takes a fraction of a tree's memory.
        String key = describe(keys.get(i), pasts.get(i), stepsOfAnArm).toString();
        size = checkSize(size + key.length());
        described.addRawValue(new RawValue(key));
      }
    }
    return summary.toString();
  }

  private ObjectNode describe(KeyState state, KeyState past, int stepsOfAnArm) {
    ObjectNode key = JsonNodeFactory.instance.objectNode();
    key.set("posteriors", JsonOutput.tree(published.posteriors(state, time)));
    key.set("model", ModelJson.of(state.model(), state.pool()));
    ArrayNode steps = key.putArray("history");
    ArrayNode trends = key.putArray("trends");
    if (summary.path("hasTimes").asBoolean()) {
      History history = new History();
      HistoryQuery all = new HistoryQuery(state.key(), null, null, null, step);
      List<Supplier<HistoryStep>> own = history.forChart(past, all, stepsOfAnArm).toList();
      if (own.size() > MOST_STEPS) {
        throw new IllegalArgumentException(
            "a report charts up to %,d steps of a key, and %s has %,d; give a longer --step"
                .formatted(MOST_STEPS, BadInput.quote(state.key()), own.size()));
      }
      long size = 0;
      for (Supplier<HistoryStep> each : own) {
        String text = ((ObjectNode) JsonOutput.tree(each.get())).without("key").toString();
        size = checkSize(size + text.length());
        steps.addRawValue(new RawValue(text));
      }
      past.arms().forEach(arm -> trends.add(JsonOutput.tree(history.trend(past, arm))));
    }
    return key;
  }

  private static long checkSize(long characters) {
    if (characters > MOST_CHARACTERS) {
      throw new IllegalArgumentException(
          "the report would be over %d MB; give a longer --step, a coarser grid or a part of the file"
              .formatted(MOST_CHARACTERS / 1_000_000));
    }
    return characters;
  }

  private static List<Alert> firingAtTheEnd(List<Alert> changes) {
    Map<List<String>, Alert> firing = new HashMap<>();
    for (Alert alert : changes) {
      firing.compute(
          List.of(alert.key(), ArmState.nameOf(alert.arm()), alert.alert()),
          (_, earlier) -> alert.isFiring() ? alert : null);
    }
    return firing.values().stream()
        .sorted(Comparator.comparing(Alert::time).reversed().thenComparing(Alert::key))
        .toList();
  }
}
