package dev.credence.internal.http;

import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.stores.StoreQueries;
import dev.credence.message.Alert;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.errors.ProcessorStateException;

/** A gauge for each alert that is firing among this instance's keys. */
record AlertGauges(StoreQueries queries, int partitions) {
  /** Each is a series in Prometheus, and an outage can fire an alert for every key. */
  private static final int MOST = PartitionQuery.MOST_ALERTS;

  /**
   * Each scrape has a registry of its own, so an alert that has resolved or moved leaves nothing
   * behind.
   */
  String scrape() {
    List<Alert> firing = new ArrayList<>();
    for (int partition = 0; partition < partitions && firing.size() <= MOST; partition++) {
      firing.addAll(firingIn(partition));
    }
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    for (Alert alert : firing.subList(0, Math.min(MOST, firing.size()))) {
      Gauge.builder("credence.alert.firing", () -> 1)
          .tags(
              "key",
              alert.key(),
              "arm",
              requireNonNullElse(alert.arm(), ""),
              "alert",
              alert.alert())
          .description("1 for each alert that is firing")
          .register(registry);
    }
    Gauge.builder("credence.alerts.truncated", () -> firing.size() > MOST ? 1 : 0)
        .description("1 while more alerts are firing than are listed")
        .register(registry);
    return registry.scrape();
  }

  private List<Alert> firingIn(int partition) {
    try {
      return queries.firingAlerts(partition, null, MOST + 1);
    } catch (InvalidStateStoreException | ProcessorStateException notHere) {
      return List.of();
    }
  }
}
