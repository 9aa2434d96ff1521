package dev.credence.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.credence.internal.client.EventRecords;
import dev.credence.internal.file.EventSink;
import dev.credence.internal.file.JsonFile;
import dev.credence.internal.input.EventKind;
import dev.credence.internal.input.Mapping;
import dev.credence.internal.input.RecordReader;
import dev.credence.internal.output.JsonOutput;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Forget;
import dev.credence.message.Request;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The handlers of the API's requests that write to Kafka. */
record Writes(Configuration settings, Router router, KafkaWriter writer, Counter decisions) {

  private static final int MOST_DECISIONS = 100;

  void events(EventKind kind, byte[] body, Context context) throws IOException {
    accept(read(kind, body), context);
  }

  private static List<Event> read(EventKind kind, byte[] body) throws IOException {
    List<Event> events = new ArrayList<>();
    EventSink sink =
        new EventSink() {
          @Override
          public void event(Event event, long line) {
            events.add(event);
          }

          @Override
          public void bad(BadInput bad, long line) {
            throw new Problem(
                HttpStatus.BAD_REQUEST, "event " + (events.size() + 1) + ": " + bad.getMessage());
          }
        };

    if (body.length == 0) {
      throw new Problem(HttpStatus.BAD_REQUEST, "the body is empty");
    }
    new JsonFile(Mapping.standard(kind), false, sink).read(body);
    return events;
  }

  void changeArm(byte[] body, Context context) {
    JsonNode set = Json.parse(body);
    if (!set.isObject()) {
      throw new Problem(
          HttpStatus.BAD_REQUEST, "the body must be an object, such as {\"paused\":true}");
    }
    byte[] event =
        Json.bytes(
            Json.object()
                .put("key", Reads.key(context))
                .put("arm", context.queryParam("arm"))
                .set("set", set));
    Event change = RecordReader.readOne(EventKind.OBSERVATIONS, event);
    router.askOwnerOf(Reads.key(context), PartitionQuery.CHECK_CHANGE, event);
    accept(List.of(change), context);
  }

  void forget(Context context) {
    // A misspelt "arm" must not delete the whole key.
    if (!Set.of("key", "arm").containsAll(context.queryParamMap().keySet())) {
      throw new Problem(HttpStatus.BAD_REQUEST, "the only parameters are key and arm");
    }
    accept(List.of(new Forget(Reads.key(context), context.queryParam("arm"))), context);
  }

  private void accept(List<Event> events, Context context) {
    writer.write(events.stream().map(event -> EventRecords.of(settings, event)).toList());
    Json.reply(
        context.status(HttpStatus.ACCEPTED),
        ("{\"accepted\":" + events.size() + "}").getBytes(UTF_8));
  }

  /** The owner only draws, and this instance writes, so asking again cannot write twice. */
  void decide(byte[] body, Context context) throws IOException {
    boolean isList = new String(body, UTF_8).stripLeading().startsWith("[");
    List<Event> requests =
        isList
            ? read(EventKind.REQUESTS, body)
            : List.of(RecordReader.readOne(EventKind.REQUESTS, body));
    if (requests.size() > MOST_DECISIONS) {
      throw new Problem(
          HttpStatus.BAD_REQUEST,
          "a list may hold " + MOST_DECISIONS + " requests, but this has " + requests.size());
    }
    List<ProducerRecord<byte[], byte[]>> drawn = new ArrayList<>();
    for (Event request : requests) {
      String key = ((Request) request).key();
      drawn.add(
          new ProducerRecord<>(
              settings.topic(Topic.DECISIONS),
              key.getBytes(UTF_8),
              router.askOwnerOf(
                  key, PartitionQuery.DECISION, isList ? JsonOutput.encode(request) : body)));
    }
    writer.write(drawn);
    decisions.increment(drawn.size());
    Json.reply(
        context,
        isList
            ? drawn.stream()
                .map(decision -> new String(decision.value(), UTF_8))
                .collect(Collectors.joining(",", "[", "]"))
                .getBytes(UTF_8)
            : drawn.getFirst().value());
  }
}
