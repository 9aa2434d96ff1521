package dev.credence.internal.http;

import dev.credence.internal.client.Futures;
import dev.credence.internal.group.GroupClients;
import dev.credence.internal.group.Stalls;
import dev.credence.internal.notify.Notifier;
import dev.credence.internal.topology.Activity;
import dev.credence.internal.topology.InputUse;
import dev.credence.internal.topology.InputWarnings;
import dev.credence.message.Reason;
import io.javalin.http.Context;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.jspecify.annotations.Nullable;

/**
 * Health, warnings and metrics. Only alerts have a label for their key, as there may be millions of
 * keys.
 */
final class Monitoring {
  private static final int BROKER_TIMEOUT_MILLIS = 900;

  private final KafkaStreams streams;
  private final Admin admin;
  private final Stalls stalls;
  private final InputWarnings warnings;
  private final AlertGauges alerts;
  private final @Nullable Notifier notifier;
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  Monitoring(
      KafkaStreams streams,
      InputWarnings warnings,
      Admin admin,
      GroupClients group,
      AlertGauges alerts,
      @Nullable Notifier notifier) {
    this.warnings = warnings;
    this.alerts = alerts;
    this.notifier = notifier;
    Activity activity = warnings.activity();
    stalls = group.stalls();
    this.streams = streams;
    this.admin = admin;
    FunctionCounter.builder("credence.events", activity, counts -> (double) counts.events())
        .description("Events read")
        .register(registry);
    FunctionCounter.builder("credence.skipped", activity, counts -> (double) counts.skipped())
        .description("Records that no input selected")
        .register(registry);
    FunctionCounter.builder(
            "credence.times.replaced", activity, counts -> (double) counts.replacedTimes())
        .description("Events whose stated time was later than their record's timestamp")
        .register(registry);
    FunctionCounter.builder("credence.decisions", activity, counts -> (double) counts.decisions())
        .tag("via", "kafka")
        .description("Decisions drawn")
        .register(registry);
    for (Reason reason : Reason.values()) {
      FunctionCounter.builder(
              "credence.rejects", activity, counts -> (double) counts.rejects(reason))
          .tag("reason", reason.code())
          .description("Inputs that could not be used")
          .register(registry);
    }
    Gauge.builder("credence.pending.trials", activity::pendingTrials)
        .description("Trials and rewards kept for attribution")
        .register(registry);
    Gauge.builder("credence.snapshot.delay", () -> activity.snapshotDelay().toMillis() / 1000.0)
        .baseUnit("seconds")
        .description("Age of the oldest unpublished change")
        .register(registry);
    Gauge.builder("credence.lag", this::lag)
        .baseUnit("records")
        .description("Records that this instance has yet to read")
        .register(registry);
    FunctionCounter.builder("credence.lost", activity, counts -> (double) counts.lost())
        .baseUnit("records")
        .description("Records that were deleted from an input before they were read")
        .register(registry);
    Gauge.builder("credence.held.inputs", () -> group.assignments().held().size())
        .description("Inputs that are not being read, because some instance does not have them")
        .register(registry);
    for (InputUse input : activity.inputs()) {
      Gauge.builder("credence.input.unused", () -> input.warning().isPresent() ? 1 : 0)
          .tags("topic", input.topic(), "input", String.valueOf(input.number()))
          .description("1 if the input has read 1,000 records and used none")
          .register(registry);
    }
    Gauge.builder("credence.registry.waiting", () -> warnings.registryOutage().isPresent() ? 1 : 0)
        .description("1 while records wait for the schema registry")
        .register(registry);
    Gauge.builder("credence.notify.waiting", () -> webhookOutage().isPresent() ? 1 : 0)
        .description("1 while alerts wait for the webhook")
        .register(registry);
    new JvmMemoryMetrics().bindTo(registry);
  }

  Counter httpDecisions() {
    return Counter.builder("credence.decisions")
        .tag("via", "http")
        .description("Decisions drawn")
        .register(registry);
  }

  private double lag() {
    return streams.metrics().entrySet().stream()
        .filter(metric -> metric.getKey().name().equals("records-lag"))
        .filter(metric ->
            !metric.getKey().tags().getOrDefault("client-id", "").contains("restore-consumer"))
        .mapToDouble(metric -> ((Number) metric.getValue().metricValue()).doubleValue())
        .filter(Double::isFinite)
        .sum();
  }

  private Optional<String> webhookOutage() {
    return Optional.ofNullable(notifier).flatMap(Notifier::outage);
  }

  void warnings(Context context) {
    List<String> all = Stream.concat(webhookOutage().stream(), warnings.all().stream()).toList();
    Json.reply(context, Json.bytes(Json.object().putPOJO("warnings", all)));
  }

  void metrics(Context context) {
    context
        .contentType("text/plain; version=0.0.4; charset=utf-8")
        .result(registry.scrape() + alerts.scrape());
  }

  void live(Context context) {
    report(
        context,
        streams.state() == KafkaStreams.State.CREATED || streams.state().isRunningOrRebalancing());
  }

  void ready(Context context) {
    if (streams.state() == KafkaStreams.State.RUNNING) {
      // Streams goes on saying RUNNING when the brokers are gone.
      Futures.await(
          admin
              .describeCluster(new DescribeClusterOptions().timeoutMs(BROKER_TIMEOUT_MILLIS))
              .clusterId(),
          "Kafka does not answer");
    }
    stalls
        .reason()
        .ifPresent(reason -> {
          throw Problem.unavailable(reason);
        });
    report(context, streams.state() == KafkaStreams.State.RUNNING);
  }

  private void report(Context context, boolean healthy) {
    if (!healthy) {
      throw Problem.unavailable(
          switch (streams.state()) {
            case CREATED, REBALANCING -> Router.MOVING;
            default -> "Credence is stopping (" + streams.state() + ")";
          });
    }
    Json.reply(context, Json.bytes(Json.object().put("status", "up")));
  }
}
