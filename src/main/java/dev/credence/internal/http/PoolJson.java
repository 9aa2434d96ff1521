package dev.credence.internal.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.credence.internal.learning.Delays;
import dev.credence.internal.learning.Pool;
import dev.credence.internal.model.Model;
import dev.credence.message.Snapshot;

/** What the API says of a model's pool. */
final class PoolJson {
  private PoolJson() {}

  static void addTo(ObjectNode reply, Model model, Pool pool) {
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
          .forEach(
              part ->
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
