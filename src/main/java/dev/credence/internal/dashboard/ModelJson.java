package dev.credence.internal.dashboard;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.credence.internal.learning.Delays;
import dev.credence.internal.learning.Pool;
import dev.credence.internal.model.AlertRule;
import dev.credence.internal.model.Model;
import dev.credence.internal.model.Policy;
import dev.credence.internal.output.JsonOutput;
import dev.credence.message.Snapshot;

/** What the API and a report say of a model and its pool. */
public final class ModelJson {
  private ModelJson() {}

  public static ObjectNode of(Model model, Pool pool) {
    ObjectNode reply =
        JsonNodeFactory.instance
            .objectNode()
            .put("model", model.name())
            .put("grid", model.grid().isContinuous() ? "auto" : "fixed");
    if (model.policy() instanceof Policy.Arms arms) {
      reply.put("goal", arms.goal().label());
      if (arms.control() != null) {
        reply.put("control", arms.control());
      }
    }
    reply.set("levels", JsonOutput.tree(model.levels()));
    ArrayNode alerts = reply.putArray("alerts");
    for (AlertRule rule : model.alerts()) {
      alerts
          .addObject()
          .put("name", rule.name())
          .put(rule.above() ? "above" : "below", rule.limit())
          .put("confidence", rule.confidence());
    }
    addPool(reply, model, pool);
    return reply;
  }

  private static void addPool(ObjectNode reply, Model model, Pool pool) {
    reply.put("epoch", pool.epoch());
    if (model.learnsPrior()) {
      Snapshot.Prior all = pool.prior().summary(model.grid());
      ObjectNode prior =
          reply
              .putObject("prior")
              .put("mean", all.mean())
              .put("strength", all.strength())
              .put("keys", pool.keys())
              .put("armSpread", pool.armSpread());
      ArrayNode populations = prior.putArray("populations");
      pool.prior()
          .describe(model.grid())
          .forEach(part ->
              populations
                  .addObject()
                  .put("share", part.getValue())
                  .put("mean", part.getKey().mean())
                  .put("strength", part.getKey().strength()));
    }
    Delays delays = pool.delays();
    if (delays != null) {
      reply
          .putObject("delays")
          .put("rewards", pool.rewards())
          .put("medianSeconds", delays.ageAt(0.5) / 1000.0)
          .put("p90Seconds", delays.ageAt(0.9) / 1000.0)
          .put("p99Seconds", delays.ageAt(0.99) / 1000.0);
    }
  }
}
