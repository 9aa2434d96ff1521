package dev.credence.app;

import dev.credence.broker.EmbeddedBroker;
import dev.credence.broker.Ports;
import dev.credence.config.BadSettings;
import dev.credence.config.Settings;
import dev.credence.http.ApiServer;
import dev.credence.kafka.Clients;
import dev.credence.kafka.Cluster;
import dev.credence.kafka.ClusterProblem;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;

/** One running instance. */
public final class Service {
  private final Settings settings;
  private final Processing processing;

  private Service(Settings settings, Processing processing) {
    this.settings = settings;
    this.processing = processing;
  }

  /**
   * Starts the embedded broker if the settings name no cluster, then the topology and the HTTP
   * server, and returns once events are being processed. Closing {@code parts} stops them all.
   */
  public static Service start(
      Settings given, int kafkaPort, Parts parts, Consumer<String> notices) {
    StateFolder state = parts.open(() -> new StateFolder(given.dataDir()));
    Settings settings =
        withCluster(given, kafkaPort, parts).withHttpPort(Ports.orAnyFree(given.http().port()));
    Clients clients = new Clients(settings);
    Admin admin = parts.open(clients::connect);
    try {
      state.open(new Cluster(settings, admin).prepare(notices));
    } catch (IOException e) {
      throw new ClusterProblem("cannot use the data folder " + settings.dataDir(), e);
    }
    Processing processing =
        parts.open(() -> new Processing(settings, state, advertised(settings.http()), notices));
    parts.open(
        () ->
            new ApiServer(
                settings, state.instanceId(), processing.credence(), processing.streams(), admin));
    processing.start();
    return new Service(settings, processing);
  }

  private static String advertised(Settings.Http http) {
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
  public static Settings withCluster(Settings settings, int kafkaPort, Parts parts) {
    return settings.bootstrapServers().isPresent()
        ? settings
        : settings.withBootstrapServers(
            parts
                .open(() -> EmbeddedBroker.start(settings.dataDir(), kafkaPort))
                .bootstrapServers());
  }

  /** Returns the settings in force, with the cluster and the HTTP port that are really used. */
  public Settings settings() {
    return settings;
  }

  /** Returns when the service is stopped, or throws {@link ClusterProblem} if it fails for good. */
  public void awaitEnd() {
    processing.awaitEnd();
  }
}
