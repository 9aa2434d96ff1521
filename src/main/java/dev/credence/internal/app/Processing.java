package dev.credence.internal.app;

import dev.credence.internal.cluster.Clients;
import dev.credence.internal.cluster.ClusterProblem;
import dev.credence.internal.cluster.Futures;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.topology.CredenceTopology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;

/** The running topology, with its local state. */
final class Processing implements AutoCloseable {
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(20);

  private final StateFolder state;
  private final CredenceTopology credence;
  private final WatchedClients clients = new WatchedClients();
  private final KafkaStreams streams;
  private final CompletableFuture<Void> running = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  Processing(
      Configuration settings, StateFolder state, String advertised, Consumer<String> notices) {
    this.state = state;
    StreamsBuilder builder = new StreamsBuilder();
    credence = CredenceTopology.service(builder, settings);
    streams =
        new Clients(settings)
            .open(
                () ->
                    new KafkaStreams(
                        builder.build(),
                        StreamsProperties.of(settings, state, advertised),
                        clients));
    streams.setUncaughtExceptionHandler(new FailurePolicy(notices, this::fail));
    streams.setStateListener(
        (now, before) -> {
          if (now == KafkaStreams.State.RUNNING) {
            running.complete(null);
          } else if (now == KafkaStreams.State.ERROR) {
            fail(
                new IllegalStateException(
                    "Kafka Streams has stopped; set CREDENCE_LOG=warn to see its log"));
          }
        });
  }

  private void fail(Throwable cause) {
    // Streams is about to close its other threads by itself.
    setInDoubt(true);
    running.completeExceptionally(cause);
    ended.completeExceptionally(cause);
  }

  /** Returns once the topology is processing. */
  void start() {
    streams.start();
    Futures.await(running, "Credence cannot start");
  }

  /** Returns when this is closed, or throws {@link ClusterProblem} for a fault that cannot heal. */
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
    setInDoubt(true);
    boolean closed =
        streams.close(
            CloseOptions.timeout(CLOSE_TIMEOUT)
                .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    setInDoubt(!closed || !clients.allCommitted());
    running.complete(null);
    ended.complete(null);
  }

  private void setInDoubt(boolean inDoubt) {
    try {
      state.setInDoubt(inDoubt);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
