package dev.credence.internal.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.client.Futures;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.stores.StoreQueries;
import io.javalin.http.HttpStatus;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.state.HostInfo;
import org.jspecify.annotations.Nullable;

/**
 * Sends a query to whichever instance holds a partition. Queries only read, so retries are safe.
 */
final class Router {
  static final String MOVING = "the keys are being loaded or moved between instances";

  private static final Duration RETRY_FOR = Duration.ofSeconds(2);
  private static final Duration RETRY_PAUSE = Duration.ofMillis(100);
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(1);
  private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(5);

  private final StoreQueries queries;
  private final Configuration.Http http;
  private final int partitions;
  private @Nullable HttpClient client;

  Router(Configuration settings, StoreQueries queries) {
    this.queries = queries;
    this.http = settings.http();
    this.partitions = settings.partitions();
  }

  byte[] askOwnerOf(String key, PartitionQuery query, byte[] argument) {
    return ask(queries.partitionOf(key), query, argument);
  }

  /** Returns the items of every partition's list. */
  Stream<JsonNode> askAll(PartitionQuery query, byte[] argument) {
    return IntStream.range(0, partitions)
        .mapToObj(partition -> Json.parse(ask(partition, query, argument)))
        .flatMap(JsonNode::valueStream);
  }

  /**
   * Asks each partition about its own of some items, which have a key. Returns an answer for each
   * item, in their order.
   */
  List<JsonNode> askOwnersOf(List<JsonNode> items, PartitionQuery query) {
    Function<JsonNode, Integer> partitionOf =
        item -> queries.partitionOf(item.path("key").asText());
    Map<Integer, Iterator<JsonNode>> answers = new HashMap<>();
    items.stream()
        .collect(Collectors.groupingBy(partitionOf))
        .forEach((partition, own) ->
            answers.put(
                partition,
                Json.parse(ask(partition, query, Json.bytes(Json.tree(own)))).elements()));
    return items.stream()
        .map(item -> requireNonNull(answers.get(partitionOf.apply(item))).next())
        .toList();
  }

  byte[] askHere(int partition, PartitionQuery query, byte[] argument) {
    return answerHere(partition, query, argument).orElseThrow(Router::moving);
  }

  private Optional<byte[]> answerHere(int partition, PartitionQuery query, byte[] argument) {
    try {
      return Optional.of(query.answer(queries, partition, argument));
    } catch (InvalidStateStoreException | ProcessorStateException notHere) {
      return Optional.empty();
    }
  }

  private byte[] ask(int partition, PartitionQuery query, byte[] argument) {
    long deadline = System.nanoTime() + RETRY_FOR.toNanos();
    while (true) {
      try {
        return answerHere(partition, query, argument)
            .orElseGet(() -> askThere(ownerOf(partition), partition, query, argument));
      } catch (Problem problem) {
        if (problem.status() != HttpStatus.SERVICE_UNAVAILABLE || System.nanoTime() > deadline) {
          throw problem;
        }
        LockSupport.parkNanos(RETRY_PAUSE.toNanos());
      }
    }
  }

  private HostInfo ownerOf(int partition) {
    try {
      return queries.ownerOf(partition).orElseThrow(Router::moving);
    } catch (InvalidStateStoreException | IllegalStateException notRunning) {
      throw moving();
    }
  }

  private byte[] askThere(HostInfo owner, int partition, PartitionQuery query, byte[] argument) {
    String address = Configuration.Http.address(owner.host(), owner.port());
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
                URI.create("http://" + address + "/internal/" + partition + "/" + query))
            .timeout(REPLY_TIMEOUT)
            .POST(HttpRequest.BodyPublishers.ofByteArray(argument));
    if (http.token() != null) {
      request.header("Authorization", "Bearer " + http.token());
    }
    HttpResponse<byte[]> reply;
    try {
      reply =
          Futures.await(
              client().sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()),
              "the instance at " + address + " does not answer");
    } catch (ClusterProblem e) {
      throw Problem.unavailable(e.getMessage());
    }
    HttpStatus status = HttpStatus.forStatus(reply.statusCode());
    if (status == HttpStatus.OK) {
      return reply.body();
    }
    // Something else may be listening at that address now, and its 404 says nothing of the key.
    if (reply.headers().firstValue(ApiServer.INSTANCE_HEADER).isPresent()) {
      throw new Problem(status, Json.parse(reply.body()).path("detail").asText());
    }
    throw Problem.unavailable(
        "the instance at "
            + address
            + " answered "
            + reply.statusCode()
            + "; check http.advertise and http.token");
  }

  /**
   * The client is made on first use, since a lone instance never needs it and it slows the start.
   */
  private synchronized HttpClient client() {
    if (client == null) {
      client =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .connectTimeout(CONNECT_TIMEOUT)
              .build();
    }
    return client;
  }

  private static Problem moving() {
    return Problem.unavailable(MOVING);
  }
}
