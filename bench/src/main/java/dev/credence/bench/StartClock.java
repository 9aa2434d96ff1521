package dev.credence.bench;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsReporter;

/**
 * Prints when a contender's consumer first gets records, so that no contender's start-up is timed.
 * That is when the consumer starts to measure a partition's lag.
 */
public final class StartClock implements MetricsReporter {
  static final String PRINTED = "started at (\\d+) after (\\d+)\\s";

  private static final AtomicBoolean STARTED = new AtomicBoolean();

  public StartClock() {}

  @Override
  public void metricChange(KafkaMetric metric) {
    if (metric.metricName().name().equals("records-lag")
        && Workload.TOPIC.equals(metric.metricName().tags().get("topic"))
        && !STARTED.getAndSet(true)) {
      print("started");
    }
  }

  static void print(String event) {
    System.out.println(
        event
            + " at "
            + System.currentTimeMillis()
            + " after "
            + ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos());
  }

  @Override
  public void init(List<KafkaMetric> metrics) {}

  @Override
  public void metricRemoval(KafkaMetric metric) {}

  @Override
  public void configure(Map<String, ?> config) {}

  @Override
  public void close() {}
}
