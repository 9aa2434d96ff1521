package dev.credence.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.credence.internal.dashboard.ModelJson;
import dev.credence.internal.learning.Pool;
import dev.credence.internal.settings.Configuration;
import dev.credence.message.Estimate;
import dev.credence.message.Limits;
import dev.credence.message.Ranking;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The handlers of the API's GET requests. */
record Reads(Configuration settings, Router router) {
  private static final int USUAL_PAGE = 100;
  private static final int LARGEST_PAGE = 1000;
  private static final Comparator<String> STORE_ORDER =
      Comparator.comparing(key -> key.getBytes(UTF_8), Arrays::compareUnsigned);

  static String key(Context context) {
    String key = context.queryParam("key");
    if (key == null) {
      throw new Problem(HttpStatus.BAD_REQUEST, "the parameter key is needed");
    }
    return Limits.checkKey(key);
  }

  void posteriors(Context context) {
    String key = key(context);
    Json.reply(context, router.askOwnerOf(key, PartitionQuery.POSTERIORS, key.getBytes(UTF_8)));
  }

  void history(Context context) {
    ObjectNode query = Json.object().put("key", key(context));
    // A parameter that is left empty, as a form or a template leaves it, is not given.
    Stream.of("arm", "from", "to", "step")
        .filter(name -> !text(context, name).isEmpty())
        .forEach(name -> query.put(name, context.queryParam(name)));
    Json.reply(context, router.askOwnerOf(key(context), PartitionQuery.HISTORY, Json.bytes(query)));
  }

  void keys(Context context) {
    int limit = limit(context);
    ObjectNode page =
        Json.object()
            .put("prefix", text(context, "prefix"))
            .put("after", context.queryParam("after"))
            .put("limit", limit + 1);
    List<String> keys =
        router
            .askAll(PartitionQuery.KEYS, Json.bytes(page))
            .map(JsonNode::asText)
            .sorted(STORE_ORDER)
            .limit(limit + 1L)
            .toList();
    ObjectNode reply =
        Json.object().set("keys", Json.tree(keys.subList(0, Math.min(limit, keys.size()))));
    Json.reply(
        context, Json.bytes(keys.size() > limit ? reply.put("next", keys.get(limit - 1)) : reply));
  }

  void ranking(Context context) {
    ObjectNode reply = Json.object();
    reply.putArray("snapshots").addAll(ranked(context));
    Json.reply(context, Json.bytes(reply));
  }

  /**
   * Only the arms that made the ranking are asked for their trends, which cost more than the
   * ranking does.
   */
  void overview(Context context) {
    List<JsonNode> snapshots = ranked(context);
    List<JsonNode> courses = router.askOwnersOf(snapshots, PartitionQuery.COURSES);
    ObjectNode reply = Json.object();
    ArrayNode rows = reply.putArray("rows");
    for (int i = 0; i < snapshots.size(); i++) {
      rows.addObject()
          .<ObjectNode>set("snapshot", snapshots.get(i))
          .setAll((ObjectNode) courses.get(i));
    }
    Json.reply(context, Json.bytes(reply));
  }

  private List<JsonNode> ranked(Context context) {
    Ranking order =
        switch (text(context, "order")) {
          case "", "highest" -> Ranking.HIGHEST;
          case "lowest" -> Ranking.LOWEST;
          default -> throw new Problem(HttpStatus.BAD_REQUEST, "order must be highest or lowest");
        };
    int limit = limit(context);
    ObjectNode query =
        Json.object()
            .put("prefix", text(context, "prefix"))
            .put("search", text(context, "search"))
            .put("order", order.name())
            .put("limit", limit);
    Comparator<JsonNode> byScore =
        Comparator.comparingDouble(
            snapshot -> -order.score(interval(snapshot.path("credibleInterval"))));
    // Each partition's ties are in order already, and the sort is stable.
    return router
        .askAll(PartitionQuery.RANKING, Json.bytes(query))
        .sorted(byScore.thenComparing(snapshot -> snapshot.path("key").asText()))
        .limit(limit)
        .toList();
  }

  private static Estimate.Interval interval(JsonNode json) {
    return new Estimate.Interval(
        json.path("mass").asDouble(), json.path("low").asDouble(), json.path("high").asDouble());
  }

  private static String text(Context context, String parameter) {
    return requireNonNullElse(context.queryParam(parameter), "");
  }

  private static int limit(Context context) {
    String given = text(context, "limit");
    int limit =
        given.isEmpty() ? USUAL_PAGE : given.matches("\\d{1,4}") ? Integer.parseInt(given) : 0;
    if (limit < 1 || limit > LARGEST_PAGE) {
      throw new Problem(HttpStatus.BAD_REQUEST, "limit must be from 1 to " + LARGEST_PAGE);
    }
    return limit;
  }

  void alerts(Context context) {
    String key = text(context, "key");
    Stream<JsonNode> firing =
        key.isEmpty()
            ? router.askAll(PartitionQuery.ALERTS, new byte[0])
            : Json.parse(
                    router.askOwnerOf(key(context), PartitionQuery.ALERTS, key.getBytes(UTF_8)))
                .valueStream();
    List<JsonNode> alerts =
        firing
            .sorted(
                Comparator.comparing((JsonNode alert) -> Instant.parse(alert.path("time").asText()))
                    .reversed())
            .toList();
    ObjectNode reply =
        Json.object()
            .set("alerts", Json.tree(alerts.stream().limit(PartitionQuery.MOST_ALERTS).toList()));
    Json.reply(
        context,
        Json.bytes(
            alerts.size() > PartitionQuery.MOST_ALERTS ? reply.put("truncated", true) : reply));
  }

  void model(Context context) {
    String key = key(context);
    Pool pool = Pool.read(router.askOwnerOf(key, PartitionQuery.POOL, key.getBytes(UTF_8)));
    Json.reply(context, Json.bytes(ModelJson.of(settings.rules().modelFor(key), pool)));
  }
}
