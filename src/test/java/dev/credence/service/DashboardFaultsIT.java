package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.broker.Ports;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** What the dashboard says when it cannot show live figures, or when very many alerts fire. */
class DashboardFaultsIT {
  @Test
  void aRefusedTokenIsReportedAtItsFieldAndAnEmptyPageSaysWhatToDo(@TempDir Path folder) {
    try (Browser browser = new Browser(folder);
        Bed bed =
            new Bed(
                folder,
                Brokers.shared(),
                "inputs: [{topic: NAME.web, where: {type: view}}]\nhttp: {token: s3cret}")) {
      browser.open(bed.start("one").printed("Dashboard"));
      browser.awaitText("#sign-in", "needs a token");
      assertThat(browser.text("#sign-in")).doesNotContain("refused");
      for (String wrong : List.of("s3c ret", "S3CRET")) {
        browser.type("#token", wrong, Keys.ENTER);
        browser.awaitText("#token + p", "That token was refused");
      }
      browser.type("#token", "s3cret", Keys.ENTER);
      browser.awaitText("#empty", "curl http://127.0.0.1", "Authorization");
      bed.sendTo(
          bed.name + ".web",
          0,
          Collections.nCopies(1000, "{\"TYPE\":\"view\"}").toArray(String[]::new));
      browser.awaitText("#warnings", ".web", "used none", "check --sample");
      browser.assertNoFaults();
    }
  }

  @Test
  void aStoppedBrokerAndThenAStoppedServiceShowAWarningThatStaysInView(@TempDir Path folder) {
    int port = Ports.orAnyFree(0);
    try (Browser browser = new Browser(folder);
        Child broker = Brokers.separate(folder, "broker", port).awaitRunning();
        Bed bed = new Bed(folder, "127.0.0.1:" + port, "")) {
      Child instance = bed.start("one");
      bed.send(Observation.counted("first", 7, 1234), Observation.counted("second", 1, 10));
      browser.resize(800, 400);
      browser.open(instance.printed("Dashboard"));
      browser.openKey("first");
      browser.awaitText("#status", "Live");

      broker.kill();
      browser.awaitText("#outage", "Not live: Kafka does not answer", "The figures are as of");
      assertThat(browser.text("#status")).isEqualTo("Not live");
      try (Child _ = Brokers.separate(folder, "broker", port).awaitRunning()) {
        browser.awaitCount("#outage", 0);
        browser.awaitText("#arms", "1,234");
        instance.kill();
      }
      browser.awaitText("#outage", "Not live: Credence does not answer. The figures are as of");
      browser.run("scrollTo(0, 1e6)");
      assertThat(browser.run("return scrollY > 100")).isEqualTo(true);
      browser.assertInView("#outage");
      browser.run("location.hash = 'second'");
      browser.awaitText("#missing", "Waiting for the figures of second");
      assertThat(browser.text("#app")).doesNotContain("1,234");
      browser.assertNoFaults();
    }
  }

  @Test
  void eachOfManyFiringKeysHasABadgeAndARebalanceLosesNone(@TempDir Path folder) {
    String yaml =
        "kafka: {session.timeout.ms: 6000}\npartitions: 4\nmodels: [{match: '*', memory: all, prior: {mean: 0.01, strength: 200}, alerts: [{name: high, above: 0.02}]}]";
    try (Browser browser = new Browser(folder);
        Bed bed = new Bed(folder, Brokers.shared(), yaml)) {
      Child first = bed.start("one");
      browser.open(first.printed("Dashboard"));
      bed.send(
          IntStream.range(0, 100)
              .mapToObj(i -> Observation.counted("oldest-" + i, 200, 1000))
              .toArray(Event[]::new));
      browser.awaitText("#firing", "100 firing");
      bed.send(
          IntStream.range(0, 1000)
              .mapToObj(i -> Observation.counted("newer-" + i, 100, 1000))
              .toArray(Event[]::new));
      browser.awaitText("#firing", "1,000+ firing");
      browser.click("#more-rows");
      browser.awaitCount("#ranking .badge.bad", 250);
      assertThat(browser.texts("#ranking td.subject")).contains("oldest-0 high", "oldest-99 high");
      browser.openKey("oldest-0");
      browser.awaitText("#key-alerts", "high");
      assertThat(new Api(first).get("/metrics").body().lines())
          .contains("credence_alerts_truncated 1.0")
          .filteredOn(line -> line.startsWith("credence_alert_firing"))
          .hasSize(1000);

      browser.run(
          "seen = new Set(); setInterval(() => seen.add(document.querySelector('#key-page').innerText.includes('not found')), 20)");
      Child second = bed.start("two");
      Bed.eventually(() ->
          assertThat(new Api(second).get("/metrics").body()).contains("credence_alert_firing{"));
      second.kill();
      browser.awaitText("#outage", "Not live");
      bed.send(Observation.counted("oldest-0", 0, 234));
      browser.awaitText("#arms", "1,234");
      browser.awaitCount("#outage", 0);
      assertThat(browser.run("return [...seen].join()")).isEqualTo("false");
      browser.awaitText("#firing", "1,000+ firing");
      browser.assertNoFaults();
    }
  }
}
