package dev.credence.internal.app;

import dev.credence.internal.broker.EmbeddedBroker;
import dev.credence.internal.broker.Ports;
import dev.credence.internal.client.Clients;
import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.cluster.Cluster;
import dev.credence.internal.cluster.Positions;
import dev.credence.internal.group.GroupClients;
import dev.credence.internal.http.ApiServer;
import dev.credence.internal.notify.Notifier;
import dev.credence.internal.settings.BadSettings;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.topology.InputWarnings;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** One running instance. */
public final class Service {
  private final Configuration settings;
  private final StateFolder state;
  private final Resources resources;
  private final Consumer<String> notices;
  private Run run;

  /** All that a restart replaces. */
  private record Run(Resources parts, Processing processing) {}

  private Service(
      Configuration settings, StateFolder state, Resources resources, Consumer<String> notices) {
    this.settings = settings;
    this.state = state;
    this.resources = resources;
    this.notices = notices;
    run = startRun();
  }

  /**
   * Starts the embedded broker if the settings name no cluster, then the topology and the HTTP
   * server, and returns once events are being processed. Closing {@code resources} stops them all.
   */
  public static Service start(
      Configuration given, int kafkaPort, Resources resources, Consumer<String> notices) {
    StateFolder state = resources.open(() -> new StateFolder(given.dataDir()));
    Configuration settings =
        withCluster(given, kafkaPort, resources).withHttpPort(Ports.orAnyFree(given.http().port()));
    return new Service(settings, state, resources, notices);
  }

  private Run startRun() {
    Resources parts = resources.open(Resources::new);
    Clients clients = new Clients(settings);
    StreamsConfig config =
        clients.open(() -> StreamsProperties.of(settings, state, advertised(settings.http())));
    Positions positions;
    Notifier notifier;
    try (Admin admin = awaitCluster(clients, notices)) {
      Cluster cluster = new Cluster(settings, admin);
      positions = cluster.prepare(notices);
      cluster.removePredecessorIfInputsChanged(
          String.valueOf(config.originals().get(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG)));
      state.open(
          new TreeMap<>(positions.stateTopics()).values().toString(), cluster.tombstoneLifetime());
      notifier =
          settings.webhook() == null
              ? null
              : parts.open(() -> new Notifier(settings, admin, state.instanceId(), notices));
    }
    Admin admin = parts.open(clients::impatientAdmin);
    GroupClients group =
        new GroupClients(
            settings,
            admin,
            positions,
            config.getInt(StreamsConfig.NUM_STREAM_THREADS_CONFIG),
            notices);
    Processing processing =
        parts.open(() -> new Processing(settings, config, group, state, notices));
    parts.open(() ->
        new Watchdog(
            processing,
            new InputWarnings(processing.credence().activity(), settings.registry()),
            group,
            () -> clients.hasLostTheBrokers(admin),
            state,
            notices));
    parts.open(() ->
        new ApiServer(
            settings,
            state.instanceId(),
            processing.credence(),
            processing.streams(),
            admin,
            group,
            notifier));
    processing.start();
    return new Run(parts, processing);
  }

  /** A service outlasts a broker that is slow to start, or is down for a while. */
  private static Admin awaitCluster(Clients clients, Consumer<String> notices) {
    Optional<Admin> admin = clients.tryConnecting();
    if (admin.isEmpty()) {
      notices.accept(
          "No Kafka broker answers at "
              + clients.servers()
              + " yet; waiting for one. If it is up, check its address and the security settings.");
    }
    while (admin.isEmpty()) {
      admin = clients.tryConnecting();
    }
    return admin.get();
  }

  private static String advertised(Configuration.Http http) {
    if (http.advertise() != null) {
      return http.advertise().matches(".*:\\d+")
          ? http.advertise()
          : http.advertise() + ":" + http.port();
    }
    try {
      return http.isWildcard()
          ? InetAddress.getLocalHost().getHostAddress() + ":" + http.port()
          : http.toString();
    } catch (UnknownHostException e) {
      throw new BadSettings("this machine's own address is unknown; set http.advertise");
    }
  }

  /** Returns the address of the dashboard and the API. */
  public String url() {
    return settings.http().localUrl();
  }

  /** Returns settings that name a cluster, and starts the embedded broker if these do not. */
  public static Configuration withCluster(
      Configuration settings, int kafkaPort, Resources resources) {
    return settings.bootstrapServers().isPresent()
        ? settings
        : settings.withBootstrapServers(
            resources
                .open(() -> EmbeddedBroker.start(settings.dataDir(), kafkaPort))
                .bootstrapServers());
  }

  /** Returns the settings in force, with the cluster and the HTTP port that are really used. */
  public Configuration settings() {
    return settings;
  }

  /** Returns when the service is stopped, or throws {@link ClusterProblem} if it fails for good. */
  public void awaitEnd() {
    run.processing.awaitEnd();
    while (run.processing.wantsRestart()) {
      run.parts.close();
      if (!run.processing.streams().state().hasCompletedShutdown()) {
        throw new ClusterProblem(
            "Credence cannot go on: its threads did not stop for the new connection; start it again");
      }
      run = startRun();
      run.processing.awaitEnd();
    }
  }
}
