package dev.credence.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.credence.internal.input.EventKind;
import dev.credence.internal.input.RecordReader;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.stores.StoreQueries;
import dev.credence.message.BadInput;
import dev.credence.message.Request;
import io.javalin.http.HttpStatus;

/** What one instance can ask of a partition that it, or another, holds. The answer is JSON. */
enum PartitionQuery {
  POSTERIORS,
  DECISION,
  KEYS,
  ALERTS;

  static final int MOST_ALERTS = 1000;

  byte[] answer(StoreQueries posteriors, int partition, byte[] argument) {
    return switch (this) {
      case POSTERIORS -> {
        String key = new String(argument, UTF_8);
        yield JsonOutput.encode(
            posteriors
                .get(key)
                .orElseThrow(
                    () ->
                        new Problem(
                            HttpStatus.NOT_FOUND,
                            "there is no published posterior for the key " + BadInput.quote(key))));
      }
      case DECISION ->
          JsonOutput.encode(
              posteriors.decide((Request) RecordReader.readOne(EventKind.REQUESTS, argument)));
      case KEYS -> {
        JsonNode page = Json.parse(argument);
        yield Json.bytes(
            Json.tree(
                posteriors.keys(
                    partition,
                    page.path("prefix").asText(),
                    page.path("after").textValue(),
                    page.path("limit").asInt())));
      }
      case ALERTS ->
          Json.bytes(
              Json.tree(
                  posteriors.firingAlerts(partition, MOST_ALERTS + 1).stream()
                      .map(alert -> Json.parse(JsonOutput.encode(alert)))
                      .toList()));
    };
  }
}
