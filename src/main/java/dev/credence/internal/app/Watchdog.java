package dev.credence.internal.app;

import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.group.GroupClients;
import dev.credence.internal.progress.RequestClock;
import dev.credence.internal.topology.InputWarnings;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.streams.KafkaStreams;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks every two seconds for what Kafka Streams does not notice, and would go on calling
 * "running".
 */
final class Watchdog implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
  private static final long PERIOD_MILLIS = 2000;

  /** A smaller step of the clock only delays a commit or a snapshot by that much. */
  private static final long LARGEST_STEP_MILLIS = 2000;

  private final Processing processing;
  private final GroupClients clients;
  private final BooleanSupplier brokersMoved;
  private final StateFolder state;
  private final Consumer<String> notices;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final InputWarnings warnings;
  private List<String> warned = List.of();
  private boolean registryWasDown;
  private long clockLead = clockLead();

  Watchdog(
      Processing processing,
      InputWarnings warnings,
      GroupClients clients,
      BooleanSupplier brokersMoved,
      StateFolder state,
      Consumer<String> notices) {
    this.brokersMoved = brokersMoved;
    this.processing = processing;
    this.warnings = warnings;
    this.clients = clients;
    this.state = state;
    this.notices = notices;
    var _ =
        timer.scheduleWithFixedDelay(
            this::look, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void look() {
    try {
      state.checkWritable();
      checkClock();
      checkInputs();
      if (state.isOutdated()) {
        restart(
            "The local stores have been out of touch for too long to be trusted; rebuilding them.");
      } else {
        checkCluster();
      }
    } catch (RuntimeException e) {
      if (!timer.isShutdown()) {
        processing.fail(e);
      }
    }
  }

  /**
   * Kafka's clients time their commits and heartbeats by the wall clock, and would wait until it
   * had caught up. New ones do not.
   */
  private void checkClock() {
    long step = clockLead - clockLead();
    clockLead -= step;
    if (step > LARGEST_STEP_MILLIS) {
      restart(
          "The clock has gone back by "
              + Math.round(step / 1000.0)
              + " s; connecting to Kafka again.");
    }
  }

  private void checkInputs() {
    List<String> now = warnings.all();
    now.stream().filter(warning -> !warned.contains(warning)).forEach(notices);
    warned = now;
    boolean down = warnings.registryOutage().isPresent();
    if (registryWasDown && !down) {
      notices.accept("The schema registry answers again.");
    }
    registryWasDown = down;
  }

  private static long clockLead() {
    return System.currentTimeMillis() - RequestClock.now();
  }

  private void restart(String reason) {
    if (!processing.wantsRestart()) {
      notices.accept(reason);
      processing.restart();
    }
  }

  private void checkCluster() {
    boolean wasStuck = clients.stalls().reason().isPresent();
    boolean answered = true;
    try {
      clients.topics().refresh();
      clients.stalls().look(RequestClock.now());
    } catch (ClusterProblem e) {
      LOG.info("Cannot look at the cluster; trying again", e);
      clients.stalls().cannotLook(e, RequestClock.now());
      if (brokersMoved.getAsBoolean()) {
        restart("The brokers have new addresses; connecting to Kafka again.");
      }
      answered = false;
    }
    if (answered && processing.streams().state() == KafkaStreams.State.RUNNING) {
      state.noteCurrent();
    }
    Optional<String> stuck = clients.stalls().reason();
    if (stuck.isPresent() != wasStuck) {
      notices.accept(
          stuck.map(reason -> "Stuck: " + reason + ".").orElse("The input is being read again."));
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
