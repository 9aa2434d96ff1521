package dev.credence.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.client.Futures;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;

/** Requests a second over 32 connections, each of which waits for its reply. */
final class HttpBench {
  private static final int CONNECTIONS = 32;

  private HttpBench() {}

  static void run(boolean quick) throws Exception {
    System.setProperty("http.maxConnections", String.valueOf(CONNECTIONS));
    try (Stage stage = new Stage()) {
      stage.createTopic("bare", Map.of());
      try (Jvm jvm = Jvm.peer(stage.folder, "4g", BareHandler.class, stage.servers)) {
        measure("bare handler", jvm, quick);
      }
      try (Jvm jvm = stage.credence("credence", "4g", "")) {
        measure("credence", jvm, quick);
      }
    }
  }

  private static void measure(String title, Jvm jvm, boolean quick) throws Exception {
    jvm.awaitPrinted("is running");
    String url = jvm.awaitPrinted("http://\\S+").group();
    for (String path : List.of("observations", "decisions")) {
      rate(url + "/v1/" + path, quick ? 15 : 40);
      System.out.printf(
          "  %-14s %-14s %,7d a second%n", title, path, rate(url + "/v1/" + path, quick ? 4 : 10));
    }
  }

  private static long rate(String url, int seconds) throws Exception {
    long deadline = System.nanoTime() + seconds * 1_000_000_000L;
    Callable<Long> client =
        () -> {
          long calls = 0;
          for (; System.nanoTime() < deadline; calls++) {
            String key = "k" + ThreadLocalRandom.current().nextInt(100);
            call(
                url + "?key=" + key,
                "{\"key\":\"" + key + "\",\"arm\":\"a\",\"outcome\":false,\"arms\":[\"a\",\"b\"]}");
          }
          return calls;
        };
    ExecutorService clients = Executors.newFixedThreadPool(CONNECTIONS);
    try {
      return clients.invokeAll(Collections.nCopies(CONNECTIONS, client)).stream()
              .mapToLong(calls -> Futures.await(calls, url))
              .sum()
          / seconds;
    } finally {
      clients.shutdown();
    }
  }

  /** Returns the reply to a GET or, with a body, a POST. An error status throws. */
  static String call(String url, String body) throws IOException {
    URLConnection connection = URI.create(url).toURL().openConnection();
    if (!body.isEmpty()) {
      connection.setDoOutput(true);
      connection.setRequestProperty("Content-Type", "application/json");
      connection.getOutputStream().write(body.getBytes(UTF_8));
    }
    try (InputStream reply = connection.getInputStream()) {
      return new String(reply.readAllBytes(), UTF_8);
    }
  }

  /** Makes some calls one after another, each with the URL and the body for its number. */
  static double medianMillis(int calls, IntFunction<String> url, IntFunction<String> body)
      throws IOException {
    long[] nanos = new long[calls];
    for (int number = 0; number < calls; number++) {
      long start = System.nanoTime();
      call(url.apply(number), body.apply(number));
      nanos[number] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return nanos[calls / 2] / 1e6;
  }
}
