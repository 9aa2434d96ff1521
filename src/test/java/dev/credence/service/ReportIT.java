package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page that {@code analyze --report} writes, opened from the disk. */
class ReportIT {
  private static final String MARKUP = "</script><img src=x onerror=alert(1)>";

  @Test
  void aReportHasTheOverviewAndEachKeysHistoryAndAsksForNothing(@TempDir Path folder)
      throws IOException {
    String rows =
        IntStream.rangeClosed(1, 28)
            .mapToObj(day ->
                "plant/7,%d,1000,2026-02-%02d\n%s,3,1000,2026-02-%02d\n"
                    .formatted(day < 22 ? 8 : 70, day, MARKUP, day))
            .collect(Collectors.joining());
    Path settings =
        Files.writeString(
            folder.resolve("lines.yaml"),
            "models: [{match: 'plant/*', memory: adaptive, prior: {mean: 0.01, strength: 200}, alerts: [{name: high, above: 0.02}]}]");
    Path page = folder.resolve("report.html");
    assertThat(
            Cli.run(
                    "key,successes,trials,time\n" + rows,
                    "analyze",
                    "-",
                    "--config=" + settings,
                    "--report=" + page)
                .out())
        .contains("ALERT high");
    try (Browser browser = new Browser(folder)) {
      browser.open(page.toUri().toString());
      browser.awaitText("#ranking", "plant/7 high", MARKUP, "28,000");
      browser.click("#alerts a");
      browser.awaitCount("#history .dot", 28);
      browser.assertNoFaults();
      assertThat(browser.texts("#history .dot.bad")).hasSize(7);
      assertThat(browser.text("#history-note"))
          .contains("1 Feb 2026 to 28 Feb 2026 (UTC), in steps of 1 day");
      browser.click("[data-preset='7d']");
      browser.awaitCount("#history .dot", 8);
      assertThat(browser.download("#save-csv", "plant-7.csv")).content().contains("658,28000");
      browser.download("#save-posterior", "plant-7-posterior.png");
      assertThat(
              browser.run(
                  "return performance.getEntriesByType('resource').length + document.querySelectorAll('#app img').length"))
          .isEqualTo(0L);
      browser.assertNoFaults();
    }
  }

  @Test
  void aReportOnOneKeyOpensOnItAndWithNoTimesHasNoHistory(@TempDir Path folder) {
    Path page = folder.resolve("report.html");
    assertThat(
            Cli.run("", "analyze", "config/banners.jsonl", "--control=blue", "--report=" + page)
                .status())
        .isZero();
    try (Browser browser = new Browser(folder)) {
      browser.open(page.toUri().toString());
      browser.awaitText("#verdict", "green leads", "86.3%");
      assertThat(browser.text("body"))
          .contains("banners.jsonl", "Lift")
          .doesNotContain("HISTORY", "Pause", "Live");
      browser.assertNoFaults();
    }
  }
}
