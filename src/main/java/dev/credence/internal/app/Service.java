package dev.credence.internal.app;

import dev.credence.internal.broker.EmbeddedBroker;
import dev.credence.internal.broker.Ports;
import dev.credence.internal.cluster.Clients;
import dev.credence.internal.cluster.Cluster;
import dev.credence.internal.cluster.ClusterProblem;
import dev.credence.internal.http.ApiServer;
import dev.credence.internal.settings.BadSettings;
import dev.credence.internal.settings.Configuration;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;

/** One running instance. */
public final class Service {
  private final Configuration settings;
  private final Processing processing;

  private Service(Configuration settings, Processing processing) {
    this.settings = settings;
    this.processing = processing;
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
    Admin connected = awaitCluster(new Clients(settings), notices);
    Admin admin = resources.open(() -> connected);
    try {
      state.open(new Cluster(settings, admin).prepare(notices));
    } catch (IOException e) {
      throw new ClusterProblem("cannot use the data folder " + settings.dataDir(), e);
    }
    Processing processing =
        resources.open(() -> new Processing(settings, state, advertised(settings.http()), notices));
    resources.open(
        () ->
            new ApiServer(
                settings, state.instanceId(), processing.credence(), processing.streams(), admin));
    processing.start();
    return new Service(settings, processing);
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
    processing.awaitEnd();
  }
}
