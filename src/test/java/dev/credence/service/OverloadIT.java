package dev.credence.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.credence.internal.client.Futures;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Counts;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Legal records and requests that together ask for more than an instance has. Its heap is 512 MB.
 */
@Tag("long")
class OverloadIT {
  private static Child start(Bed bed) {
    return bed.launch("one", "512m", List.of()).awaitRunning();
  }

  @ParameterizedTest
  @CsvSource({"60000,20000,value", "3000,500000,value", "3000,500000,header"})
  void aBacklogThatIsSmallOnlyWhileCompressedIsCountedWhole(
      int records, int bytes, String place, @TempDir Path folder) {
    String padding = "x".repeat(bytes);
    byte[] value =
        "{\"key\":1,\"outcome\":1,\"more\":\"%s\"}"
            .formatted(place.equals("value") ? padding : "")
            .getBytes(UTF_8);
    List<Header> headers =
        place.equals("header")
            ? List.of(new RecordHeader("more", padding.getBytes(UTF_8)))
            : List.of();
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      try (Producer<byte[], byte[]> producer =
          bed.clients.producer(
              Map.of("compression.type", "zstd", "batch.size", 1_000_000, "linger.ms", 50))) {
        for (int i = 0; i < records; i++) {
          var _ =
              producer.send(
                  new ProducerRecord<>(
                      bed.topic(Topic.OBSERVATIONS), i % 3, (byte[]) null, value, headers));
        }
      }
      Child instance = start(bed);
      bed.awaitCounts(Map.of("1", new Counts(records, records)));
      assertThat(instance.output()).doesNotContain("failed");
    }
  }

  @Test
  void largeBodiesAtOnceAreEachCountedWholeOrTurnedAway(@TempDir Path folder) {
    int events = 190_000;
    String body = "{\"key\":1,\"outcome\":1}".repeat(events);
    ExecutorService senders = Executors.newCachedThreadPool();
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      Api api = new Api(start(bed));
      List<Future<Integer>> sent =
          Stream.generate(() ->
                  senders.submit(() -> api.call("POST", "/v1/observations", body).statusCode()))
              .limit(24)
              .toList();
      List<Integer> statuses = sent.stream().map(status -> Futures.await(status, "send")).toList();
      assertThat(statuses).containsOnly(202, 503);
      assertThat(api.call("POST", "/v1/observations", body).statusCode()).isEqualTo(202);
      double counted = (double) events * (1 + Collections.frequency(statuses, 202));
      bed.awaitCounts(Map.of("1", new Counts(counted, counted)));
    } finally {
      senders.shutdownNow();
    }
  }

  @Test
  void stalledUploadsHoldUpNeitherHealthChecksNorQueries(@TempDir Path folder) throws IOException {
    List<Socket> stalled = new ArrayList<>();
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      Child instance = start(bed);
      for (int i = 0; i < 300; i++) {
        stalled.add(
            new Socket(
                InetAddress.getLoopbackAddress(),
                URI.create(instance.printed("Dashboard")).getPort()));
        stalled
            .get(i)
            .getOutputStream()
            .write(
                "POST /v1/observations HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n\r\n{"
                    .getBytes(UTF_8));
      }
      Api api = new Api(instance);
      assertThat(api.get("/health/live").statusCode()).isEqualTo(200);
      assertThat(api.get("/v1/keys").statusCode()).isEqualTo(200);

      // Those that were let in are still waiting, so it was not their time-out that freed the
      // server.
      List<Integer> replies = new ArrayList<>();
      for (Socket socket : stalled) {
        replies.add(socket.getInputStream().available());
      }
      assertThat(Collections.frequency(replies, 0)).isBetween(100, 200);
      stalled.forEach(IOUtils::closeQuietly);
      Bed.eventually(() ->
          assertThat(api.call("POST", "/v1/observations", "{\"key\":1,\"outcome\":1}").statusCode())
              .isEqualTo(202));
    } finally {
      stalled.forEach(IOUtils::closeQuietly);
    }
  }

  @Test
  void theLargestKeyIsAnsweredWithEveryArmAndAsManyGridsAsFit(@TempDir Path folder) {
    try (Bed bed =
        new Bed(
            folder,
            Brokers.shared(),
            "snapshots: {grid: false}\nmodels: [{match: k, grid: {from: 0, to: 1, points: 10001}}]")) {
      Api api = new Api(start(bed));
      bed.send(
          IntStream.range(0, 1000)
              .mapToObj(arm -> Observation.counted("k", arm, 1000).withArm("a" + arm))
              .toArray(Event[]::new));
      Bed.eventually(() -> assertThat(bed.records(Topic.SNAPSHOTS)).hasSize(1000));
      Bed.eventually(() -> {
        JsonNode key = api.json("/v1/posteriors?key=k");
        assertThat(key.path("snapshots").size()).isEqualTo(1000);
        assertThat(key.findValues("probs").size()).isEqualTo(50);
      });
    }
  }
}
