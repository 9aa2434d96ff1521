package dev.credence.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.credence.internal.input.EventKind;
import dev.credence.internal.input.RecordReader;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.publish.NameFilter;
import dev.credence.internal.settings.Durations;
import dev.credence.internal.spelling.Times;
import dev.credence.internal.stores.StoreQueries;
import dev.credence.message.ArmChange;
import dev.credence.message.BadInput;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import dev.credence.message.Ranking;
import dev.credence.message.Request;
import io.javalin.http.HttpStatus;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one instance can ask of a partition that it, or another, holds. The answer is JSON, but for
 * a pool, which comes as it is stored.
 */
enum PartitionQuery {
  POSTERIORS,
  DECISION,
  KEYS,
  ALERTS,
  HISTORY,
  RANKING,
  COURSES,
  POOL,
  CHECK_CHANGE;

  static final int MOST_ALERTS = 1000;

  byte[] answer(StoreQueries queries, int partition, byte[] argument) {
    return switch (this) {
      case POSTERIORS -> {
        String key = new String(argument, UTF_8);
        yield JsonOutput.encode(
            queries
                .get(key)
                .orElseThrow(() ->
                    new Problem(
                        HttpStatus.NOT_FOUND,
                        "there is no published posterior for the key " + BadInput.quote(key))));
      }
      case HISTORY -> history(queries, Json.parse(argument));
      case DECISION ->
          JsonOutput.encode(
              queries.decide((Request) RecordReader.readOne(EventKind.REQUESTS, argument)));
      case KEYS -> {
        JsonNode page = Json.parse(argument);
        yield Json.bytes(
            Json.tree(
                queries.keys(
                    partition,
                    page.path("prefix").asText(),
                    page.path("after").textValue(),
                    page.path("limit").asInt())));
      }
      case RANKING -> {
        JsonNode query = Json.parse(argument);
        yield JsonOutput.encodeList(
            queries.ranking(
                partition,
                new NameFilter(query.path("prefix").asText(), query.path("search").asText()),
                Ranking.valueOf(query.path("order").asText()),
                query.path("limit").asInt()));
      }
      case COURSES ->
          JsonOutput.encodeList(
              Json.parse(argument)
                  .valueStream()
                  .map(arm -> queries.course(arm.path("key").asText(), arm.path("arm").textValue()))
                  .toList());
      case CHECK_CHANGE -> {
        queries.check((ArmChange) RecordReader.readOne(EventKind.OBSERVATIONS, argument));
        yield Json.bytes(Json.object());
      }
      case POOL -> queries.pool(new String(argument, UTF_8)).toBytes();
      case ALERTS ->
          JsonOutput.encodeList(
              queries.firingAlerts(
                  partition,
                  argument.length == 0 ? null : new String(argument, UTF_8),
                  MOST_ALERTS + 1));
    };
  }

  private static byte[] history(StoreQueries queries, JsonNode given) {
    boolean forChart = given.path("step").asText().equals("auto");
    HistoryQuery query =
        new HistoryQuery(
            given.path("key").asText(),
            given.path("arm").textValue(),
            time(given, "from"),
            time(given, "to"),
            given.has("step") && !forChart ? Durations.step(given.path("step").asText()) : null);
    List<HistoryStep> steps =
        queries
            .history(query, forChart)
            .orElseThrow(() ->
                new Problem(
                    HttpStatus.NOT_FOUND,
                    "there is no published history for the key "
                        + BadInput.quote(query.key())
                        + (query.arm() == null
                            ? ""
                            : " and the arm " + BadInput.quote(query.arm()))));
    return JsonOutput.encodeHistory(steps);
  }

  private static @Nullable Instant time(JsonNode query, String name) {
    String text = query.path(name).textValue();
    try {
      // A plus sign that was not escaped arrives as a space.
      return text == null
          ? null
          : Times.STANDARD.read(
              text.replaceFirst("(:\\d\\d(?:\\.\\d+)?) (\\d\\d:?\\d\\d)$", "$1+$2"));
    } catch (BadInput bad) {
      throw new Problem(
          HttpStatus.BAD_REQUEST,
          name
              + " must be an ISO 8601 time or an epoch number, but is "
              + BadInput.quote(requireNonNull(text)));
    }
  }
}
