package dev.credence.bench;

import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;

/** Millions of keys, and millions of pending trials, within a 1 GB heap. */
final class ScaleBench {
  private ScaleBench() {}

  static void run(boolean quick) throws Exception {
    int most = quick ? 2_000_000 : 10_000_000;
    for (int keys : new int[] {1000, 1_000_000, most}) {
      AtomicInteger next = new AtomicInteger();
      measure(
          "keys",
          keys,
          Workload.MANY_KEYS,
          stage -> Workload.MANY_KEYS.write(stage, keys, keys, random -> next.getAndIncrement()));
    }
    for (int trials : new int[] {100_000, most}) {
      measure(
          "pending trials", trials, Workload.CLICKS, stage -> Workload.CLICKS.write(stage, trials));
    }
  }

  private static void measure(
      String unit, int count, Workload workload, Function<Stage, Workload.Truth> input)
      throws Exception {
    try (Stage stage = new Stage()) {
      Race.Result result =
          new Race(stage, input.apply(stage), workload.settings(stage.folder))
              .run(
                  Contender.CREDENCE,
                  "1g",
                  (name, jvm) -> {
                    if (workload == Workload.MANY_KEYS) {
                      timeRanking(jvm.awaitPrinted("http://\\S+").group());
                      timeQueries(jvm.awaitPrinted("http://\\S+").group());
                    }
                    jvm.close();
                    File store = stage.folder.resolve(name).toFile();
                    String kind = workload == Workload.CLICKS ? "trials" : "posteriors";
                    long bytes =
                        FileUtils.listFiles(store, new String[] {"sst"}, true).stream()
                            .filter(file -> file.getParent().endsWith(kind))
                            .mapToLong(File::length)
                            .sum();
                    FileUtils.deleteDirectory(store);
                    long start = System.nanoTime();
                    try (Jvm again = stage.credence(name, "1g", workload.settings(stage.folder))) {
                      again.awaitPrinted("is running");
                      System.out.printf(
                          "    %d bytes each on disk; a start with no local state takes %.1f s%n",
                          bytes / count, (System.nanoTime() - start) / 1e9);
                    }
                  });
      System.out.printf("  %,d %s: %s%n", count, unit, result);
    }
  }

  /** The first call is timed too, since a ranking is seldom asked for often enough to be warm. */
  private static void timeRanking(String url) throws IOException {
    for (String query :
        List.of(
            "ranking",
            "ranking?order=lowest",
            "ranking?prefix=k12",
            "ranking?limit=1000",
            "overview?limit=50",
            "overview?limit=50&search=K123",
            "overview?limit=50&search=nowhere")) {
      long[] millis = new long[3];
      for (int i = 0; i < millis.length; i++) {
        long start = System.nanoTime();
        HttpBench.call(url + "/v1/" + query, "");
        millis[i] = (System.nanoTime() - start) / 1_000_000;
      }
      System.out.printf("    GET /v1/%s: %s ms%n", query, Arrays.toString(millis));
    }
  }

  private static void timeQueries(String url) throws IOException {
    for (String query : List.of("/v1/keys?limit=100&after=k", "/v1/posteriors?key=k")) {
      System.out.printf(
          "    GET %s: median %.2f ms%n",
          query.substring(0, query.indexOf('?')),
          HttpBench.medianMillis(3000, call -> url + query + call % 800, _ -> ""));
    }
  }
}
