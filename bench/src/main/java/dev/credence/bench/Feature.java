package dev.credence.bench;

import java.util.List;
import java.util.Locale;

/** A feature that {@link FeatureBench} times: its settings, and the records that make one trial. */
enum Feature {
  PLAIN("", ""),
  ADAPTIVE("", "memory: adaptive"),
  ADAPTIVE_ALERT(
      "",
      "memory: adaptive, prior: {mean: 0.04, strength: 50}, alerts: [{name: high, above: 0.08}]"),
  LEARNED_PRIOR("", "prior: learned"),
  CONTROL_AND_PAYOFFS(
      "",
      "decisions: {control: a0, arms: [a0, {name: a1, payoff: 2}, a2, {name: a3, share: 0.1}]}"),
  LATE_REWARDS(
      List.of("where: {type: view}, outcome: false", "where: {type: click}, as: rewards"), "") {
    @Override
    List<String> records(Trial trial) {
      String id = "\"trialId\":\"t" + trial.number + "\"";
      String view = "{\"type\":\"view\"," + id + "," + trial.fields() + "}";
      long clickedAt = trial.time + trial.number % 600 * 1000;
      return trial.success
          ? List.of(view, "{\"type\":\"click\"," + id + ",\"time\":" + clickedAt + "}")
          : List.of(view);
    }
  },
  RETRACTIONS("fields: {retract: retract}", "") {
    @Override
    List<String> records(Trial trial) {
      String plain = trial.json();
      return trial.number % 10 == 0
          ? List.of(plain, "{\"retract\":true," + trial.fields() + "}", plain)
          : List.of(plain);
    }
  },
  EACH_ITEM(
      "each: /items, fields: {key: ./key, arm: ./arm, outcome: ./outcome, time: ./time}", "") {
    @Override
    List<String> records(Trial trial) {
      return List.of("{\"items\":[" + trial.json() + "]}");
    }
  },
  DEBEZIUM("envelope: debezium", "") {
    @Override
    List<String> records(Trial trial) {
      return List.of("{\"before\":null,\"after\":" + trial.json() + ",\"op\":\"c\"}");
    }
  };

  record Trial(long number, int key, int arm, boolean success, long time) {
    String fields() {
      return "\"key\":\"k"
          + key
          + "\",\"arm\":\"a"
          + arm
          + "\",\"outcome\":"
          + success
          + ",\"time\":"
          + time;
    }

    String json() {
      return "{" + fields() + "}";
    }
  }

  final String settings;

  Feature(String input, String model) {
    this(List.of(input), model);
  }

  Feature(List<String> inputs, String model) {
    settings =
        "inputs: %s\nmodels: [{match: '*', %s}]"
            .formatted(inputs.stream().map("{topic: events, %s}"::formatted).toList(), model);
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  List<String> records(Trial trial) {
    return List.of(trial.json());
  }
}
