package dev.credence.internal.http;

import dev.credence.internal.client.ClusterProblem;
import dev.credence.internal.dashboard.DashboardFiles;
import dev.credence.internal.group.GroupClients;
import dev.credence.internal.input.EventKind;
import dev.credence.internal.notify.Notifier;
import dev.credence.internal.settings.Configuration;
import dev.credence.internal.stores.StoreQueries;
import dev.credence.internal.topology.CredenceTopology;
import dev.credence.internal.topology.InputWarnings;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.RoutesConfig;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.util.JavalinBindException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.KafkaStreams;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP server of one instance. */
public final class ApiServer implements AutoCloseable {
  /** Marks a reply as one instance's own answer to another. */
  static final String INSTANCE_HEADER = "Credence-Answer";

  private static final Logger LOG = LoggerFactory.getLogger(ApiServer.class);

  private final Bodies bodies = new Bodies();
  private final KafkaWriter writer;
  private final RecentRejects rejects;
  private final Javalin server;

  /** Starts listening, or throws {@link ClusterProblem}. The topology need not be running yet. */
  public ApiServer(
      Configuration settings,
      String instanceId,
      CredenceTopology credence,
      KafkaStreams streams,
      Admin admin,
      GroupClients group,
      @Nullable Notifier notifier) {
    writer = new KafkaWriter(settings, instanceId);
    rejects = new RecentRejects(settings);
    StoreQueries queries = credence.queries(streams);
    Router router = new Router(settings, queries);
    InputWarnings warnings = new InputWarnings(credence.activity(), settings.registry());
    Monitoring monitoring =
        new Monitoring(
            streams,
            warnings,
            admin,
            group,
            new AlertGauges(queries, settings.partitions()),
            notifier);
    server =
        Javalin.create(config -> {
          config.startup.showJavalinBanner = false;
          config.startup.showOldJavalinVersionWarning = false;
          config.http.prefer405over404 = true;
          config.http.compressionStrategy = CompressionStrategy.NONE;
          // Jetty would otherwise swap a token for an earlier one that differs only in letter
          // case.
          config.jetty.modifyHttpConfiguration(http -> http.setHeaderCacheCaseSensitive(true));
          config.routes.before(new AccessCheck(settings.http())::check);
          routeApi(
              config.routes,
              new Reads(settings, router),
              new Writes(settings, router, writer, monitoring.httpDecisions()),
              rejects);

          routeOthers(config.routes, monitoring, router);
          routeFailures(config.routes);
        });
    try {
      server.start(settings.http().host(), settings.http().port());
    } catch (JavalinBindException e) {
      writer.close();
      throw new ClusterProblem(
          "cannot listen on "
              + settings.http()
              + ", which is in use or not allowed: choose another port with --http-port");
    }
  }

  private void routeApi(RoutesConfig routes, Reads reads, Writes writes, RecentRejects rejects) {
    routes.post(
        "/v1/observations",
        bodies.to((body, context) -> writes.events(EventKind.OBSERVATIONS, body, context)));
    routes.post(
        "/v1/rewards",
        bodies.to((body, context) -> writes.events(EventKind.REWARDS, body, context)));
    routes.post("/v1/decisions", bodies.to(writes::decide));
    routes.patch("/v1/arms", bodies.to(writes::changeArm));
    routes.get("/v1/posteriors", reads::posteriors);
    routes.delete("/v1/posteriors", writes::forget);
    routes.get("/v1/history", reads::history);
    routes.get("/v1/ranking", reads::ranking);
    routes.get("/v1/overview", reads::overview);
    routes.get("/v1/keys", reads::keys);
    routes.get("/v1/alerts", reads::alerts);
    routes.get("/v1/model", reads::model);
    routes.get("/v1/rejects", context -> Json.reply(context, rejects.reply()));
  }

  private void routeOthers(RoutesConfig routes, Monitoring monitoring, Router router) {
    routes.get("/v1/warnings", monitoring::warnings);
    routes.get("/health/live", monitoring::live);
    routes.get("/health/ready", monitoring::ready);
    routes.get("/metrics", monitoring::metrics);
    routes.get("/openapi.json", Assets::describeApi);
    routes.get("/", context -> Assets.serve(DashboardFiles.PAGE, context));
    routes.get("/assets/{name}", context -> Assets.serve(context.pathParam("name"), context));
    routes.post(
        "/internal/{partition}/{question}",
        bodies.to((body, context) -> {
          context.header(INSTANCE_HEADER, "true");
          int partition = Integer.parseInt(context.pathParam("partition"));
          Json.reply(
              context,
              router.askHere(
                  partition, PartitionQuery.valueOf(context.pathParam("question")), body));
        }));
  }

  private static void routeFailures(RoutesConfig routes) {
    routes.exception(Problem.class, Problem::send);
    routes.exception(
        IllegalArgumentException.class,
        (e, context) -> new Problem(HttpStatus.BAD_REQUEST, e.getMessage()).send(context));
    routes.exception(
        ClusterProblem.class, (e, context) -> Problem.unavailable(e.getMessage()).send(context));
    routes.exception(
        KafkaException.class,
        (e, context) -> Problem.unavailable("Kafka does not answer").send(context));
    routes.exception(
        HttpResponseException.class,
        (e, context) ->
            new Problem(
                    HttpStatus.forStatus(e.getStatus()), "/openapi.json lists the API's requests")
                .send(context));
    routes.exception(
        Exception.class,
        (e, context) -> {
          LOG.error("A request failed", e);
          new Problem(
                  HttpStatus.INTERNAL_SERVER_ERROR,
                  "the request failed; with CREDENCE_LOG=error the server logs why")
              .send(context);
        });
  }

  @Override
  public void close() {
    server.stop();
    writer.close();
    rejects.close();
  }
}
