package dev.credence.internal.app;

import dev.credence.internal.client.Clients;
import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.client.Futures;
import dev.credence.internal.group.GroupClients;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.topology.CredenceTopology;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;

/** The running topology, with its local state. */
final class Processing implements AutoCloseable {
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(20);

  private final StateFolder state;
  private final CredenceTopology credence;
  private final GroupClients clients;
  private final KafkaStreams streams;
  private final CompletableFuture<Void> running = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile boolean restartWanted;

  Processing(
      Configuration settings,
      StreamsConfig config,
      GroupClients clients,
      StateFolder state,
      Consumer<String> notices) {
    this.state = state;
    this.clients = clients;
    StreamsBuilder builder = new StreamsBuilder();
    credence =
        CredenceTopology.service(
            builder, settings, topic -> clients.assignments().held().contains(topic));
    streams = new Clients(settings).open(() -> new KafkaStreams(builder.build(), config, clients));
    streams.setUncaughtExceptionHandler(
        new FailurePolicy(
            notice -> {
              // Threads that a restart cuts off fail as they go, which is no news.
              if (!restartWanted) {
                notices.accept(notice);
              }
            },
            this::fail));
    streams.setStateListener((now, before) -> {
      if (now == KafkaStreams.State.RUNNING) {
        running.complete(null);
      } else if (now == KafkaStreams.State.ERROR) {
        fail(
            new IllegalStateException(
                "Kafka Streams has stopped; set CREDENCE_LOG=warn to see its log"));
      }
    });
  }

  /** Ends the waits with a fault that cannot heal. */
  void fail(Throwable cause) {
    try {
      // Streams may be about to close its other threads by itself.
      state.setInDoubt(true);
    } finally {
      running.completeExceptionally(cause);
      ended.completeExceptionally(cause);
    }
  }

  /** Ends the waits, and asks for this to be closed and for another to be started. */
  void restart() {
    restartWanted = true;
    running.complete(null);
    ended.complete(null);
  }

  boolean wantsRestart() {
    return restartWanted;
  }

  /** Returns once the topology is processing, or a restart is wanted. */
  void start() {
    streams.start();
    Futures.await(running, "Credence cannot start");
  }

  /**
   * Returns when this is closed or a restart is wanted, or throws {@link ClusterProblem} for a
   * fault that cannot heal.
   */
  void awaitEnd() {
    Futures.await(ended, "Credence cannot go on");
  }

  CredenceTopology credence() {
    return credence;
  }

  KafkaStreams streams() {
    return streams;
  }

  @Override
  public void close() {
    state.setInDoubt(true);
    CloseOptions leaving =
        CloseOptions.timeout(CLOSE_TIMEOUT)
            .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP);
    boolean closed = streams.close(leaving);
    if (!closed && restartWanted) {
      // The next run needs the folder, and a thread may be waiting for a broker at its old address.
      clients.abandonLookUps();
      streams.close(leaving);
    }
    state.setInDoubt(!closed || !clients.allCommitted());
    running.complete(null);
    ended.complete(null);
  }
}
