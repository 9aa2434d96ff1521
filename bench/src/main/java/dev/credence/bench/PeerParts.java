package dev.credence.bench;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.credence.internal.output.JsonOutput;
import dev.credence.message.Estimate;
import dev.credence.message.Snapshot;
import dev.credence.posterior.Grid;
import dev.credence.posterior.Inspection;
import dev.credence.posterior.Posterior;
import dev.credence.posterior.Prior;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;

/** What every peer shares: a streaming parse, tuned clients, and Credence's own quick snapshots. */
final class PeerParts {
  private static final JsonFactory JSON = new JsonFactory();
  private static final Grid GRID = Grid.auto(new Prior.Uniform(), Inspection.PERFECT);
  private static final Map<Long, Estimate> SMALL_COUNTS = new ConcurrentHashMap<>();

  /** An observation, a view or a click. */
  record Parsed(String key, boolean success, String id, long time) {}

  private PeerParts() {}

  static Parsed parse(byte[] value) {
    String key = null;
    String id = null;
    boolean success = false;
    long time = 0;
    try (JsonParser parser = JSON.createParser(value)) {
      parser.nextToken();
      while (!parser.getParsingContext().inRoot()) {
        String name = parser.nextFieldName();
        switch (name == null ? "" : name) {
          case "" -> {}
          case "key", "slot" -> key = parser.nextTextValue();
          case "outcome" -> success |= parser.nextBooleanValue();
          case "type" -> success |= parser.nextTextValue().equals("click");
          case "id" -> id = parser.nextTextValue();
          case "ts", "time" -> time = parser.nextLongValue(0);
          case "page" -> parser.nextToken();
          default -> {
            parser.nextToken();
            parser.skipChildren();
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Parsed(key, success, id, time);
  }

  /**
   * The same bytes as Credence writes, and like it remembering the counts that quiet keys share.
   */
  static byte[] snapshot(String key, long successes, long trials) {
    Estimate estimate =
        trials < 200
            ? SMALL_COUNTS.computeIfAbsent(
                successes << 8 | trials, _ -> estimate(successes, trials))
            : estimate(successes, trials);
    // The peers are spared keeping each key's event time.
    Instant now = Instant.ofEpochMilli(System.currentTimeMillis());
    return JsonOutput.encode(
        new Snapshot(
            key, null, "default", now, now, successes, trials, null, null, null, null, estimate));
  }

  private static Estimate estimate(long successes, long trials) {
    // A click can be counted before its view.
    Posterior posterior =
        GRID.posterior((double) successes, (double) Math.max(0, trials - successes));
    Estimate.Interval interval =
        new Estimate.Interval(0.95, posterior.quantile(0.025), posterior.quantile(0.975));
    return new Estimate(
        posterior.mean(),
        posterior.sd(),
        posterior.quantile(0.5),
        interval,
        posterior.mean(),
        null,
        null,
        false,
        trials <= 2 || (trials < 10 && successes % trials == 0),
        posterior.support(),
        posterior.probs());
  }

  static Properties consumer(String servers) {
    Properties properties = new Properties();
    properties.putAll(
        Map.of(
            "bootstrap.servers",
            servers,
            "isolation.level",
            "read_committed",
            "max.poll.records",
            "10000",
            "max.partition.fetch.bytes",
            "4194304",
            "receive.buffer.bytes",
            "1048576",
            "metric.reporters",
            StartClock.class.getName()));
    return properties;
  }

  static Properties producer() {
    Properties properties = new Properties();
    properties.putAll(
        Map.of(
            "compression.type",
            "lz4",
            "batch.size",
            "262144",
            "linger.ms",
            "100",
            "transaction.timeout.ms",
            "60000"));
    return properties;
  }

  static int cores() {
    return Math.min(Stage.PARTITIONS, Runtime.getRuntime().availableProcessors());
  }
}
