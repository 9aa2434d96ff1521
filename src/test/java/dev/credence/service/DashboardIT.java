package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.credence.internal.cli.Cli;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import dev.credence.message.Weights;
import java.awt.Rectangle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the dashboard shows of all kinds of keys. The tests share one instance, and each has keys of
 * its own.
 */
class DashboardIT {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";
  private static final Instant MONDAY = Instant.parse("2026-03-09T00:00:00Z");
  private static final String MODELS =
      """
      models:
        - {match: "line*", memory: adaptive, prior: {mean: 0.01, strength: 200}, levels: [{name: low, upTo: 0.01}, {name: high}], alerts: [{name: too-many, above: 0.02}]}
        - {match: two-limits, memory: all, prior: {mean: 0.03, strength: 100}, alerts: [{name: up, above: 0.0305}, {name: down, below: 0.024}, {name: far-up, above: 0.0306}]}
        - {match: machines, prior: {mean: 0.01, strength: 20}, decisions: {actions: [{name: go}]}}
        - {match: shop, decisions: {arms: [old, bold, idle], control: old}}
        - {match: coin, grid: [0, 0.25, 0.5, 1]}
      """;

  @TempDir private static Path folder;
  private static Bed bed;
  private static Browser browser;
  private static String url;

  @BeforeAll
  static void start() {
    browser = new Browser(folder);
    bed = new Bed(folder, Brokers.shared(), MODELS);
    url = bed.start("one").printed("Dashboard");
    // With no key at all, the overview has no search field.
    bed.send(Observation.of("any", false));
  }

  @AfterAll
  static void stop() {
    Stream.of(browser).filter(Objects::nonNull).forEach(Browser::close);
    Stream.of(bed).filter(Objects::nonNull).forEach(Bed::close);
  }

  @BeforeEach
  void openTheOverview() {
    browser.resize(1400, 900);
    browser.open("about:blank");
    browser.open(url);
    browser.find("#ranking td");
  }

  @AfterEach
  void noScriptHasFailed() {
    browser.assertNoFaults();
  }

  private static Observation lot(String key, long defects, int hour) {
    return Observation.counted(key, defects, 1000).withTime(MONDAY.plus(Duration.ofHours(hour)));
  }

  @Test
  void theOverviewRanksAndFindsAnyPartOfANameInAnyCase() {
    bed.send(
        lot("Kiln/Éast", 30, 0),
        lot("Kiln/Éast", 30, 1),
        lot("Kiln/West", 90, 0),
        Observation.counted("Kiln/Lucky", 1, 2),
        lot("oven", 5, 0).withArm("big kiln"));
    browser.type("#search", "ILN");
    Bed.eventually(() ->
        assertThat(browser.texts("#ranking td a"))
            .containsExactly("Kiln/Lucky", "Kiln/West", "Kiln/Éast", "oven · big kiln"));
    browser.find("#order").sendKeys("Lowest");
    Bed.eventually(() ->
        assertThat(browser.texts("#ranking td a")).startsWith("oven · big kiln", "Kiln/Éast"));
    browser.type("#search", "éAS");
    Bed.eventually(() ->
        assertThat(browser.texts("#ranking tbody tr"))
            .map(row -> row.replaceFirst("for [\\d,]+ days", "for N days"))
            .containsExactly("Kiln/Éast no events for N days 3.0% 2.3% – 3.8% 2 hours 60 2,000"));
    assertThat(browser.texts("#ranking path.line")).hasSize(1);
    browser.type("#search", "no such name");
    browser.awaitText("#ranking-note", "No key or arm");
  }

  @Test
  void historyShowsEachStepTheLimitAndTheChangeAndNoLineThroughAGap() throws IOException {
    bed.send(
        IntStream.range(0, 60)
            .filter(hour -> hour < 20 || hour >= 30)
            .mapToObj(hour -> lot("line-7", hour < 50 ? 10 : 60, hour))
            .toArray(Event[]::new));
    browser.openKey("line-7");
    browser.awaitText("#key-alerts", "too-many", "on events up to 11 Mar 2026");
    browser.awaitCount("#history .dot", 50);
    assertThat(browser.texts("#history .dot.bad")).hasSize(10);
    assertThat(browser.texts("#history .label")).containsExactly("changed", "alert above 2%");
    assertThat(browser.each("#history .line", "e.getAttribute('d').split('M').length - 1"))
        .containsExactly("2");
    assertThat(browser.text("#arms")).contains("changed 11 Mar 2026, 02:00");
    assertThat(browser.text("#history-note"))
        .contains("9 Mar 2026, 00:00 to 11 Mar 2026", "steps of 1 hour");
    assertThat(browser.text("#levels")).contains("low ≤ 1%", "high");
    assertThat(
            ImageIO.read(browser.download("#save-history", "line-7-history.png").toFile())
                .getWidth())
        .isGreaterThan(2000);

    browser.drag("#history", -500, -300);
    Bed.eventually(() -> assertThat(browser.texts("#history .dot")).hasSizeBetween(8, 12));
    browser.awaitText("#readout", "1.0% (0.5% – 1.8%), 10 of 1,000, from 9 Mar 2026");
    browser.run("location.reload()");
    Bed.eventually(() -> assertThat(browser.texts("#history .dot")).hasSizeBetween(8, 12));
    browser.click("[data-preset='24h']");
    browser.awaitText("#history-note", "no trials in this range");
  }

  @Test
  void aKeyThatIsCountedWeeklyOpensOnItsWholeHistoryAndIsNotCalledQuiet() {
    Instant last = Instant.now().minus(Duration.ofDays(3));
    bed.send(
        IntStream.range(0, 30)
            .mapToObj(week ->
                Observation.counted("weekly", 20, 500)
                    .withTime(last.minus(Duration.ofDays(7L * week))))
            .toArray(Event[]::new));
    browser.type("#search", "weekly");
    browser.awaitText("#ranking", "15,000");
    assertThat(browser.texts("#ranking td.subject")).contains("weekly");
    browser.openKey("weekly");
    browser.awaitCount("#history .dot", 30);
  }

  @Test
  void anExperimentShowsItsLiftsAnArmWithNoTrafficAndAfterAPauseItsWinner() {
    bed.send(
        Observation.counted("shop", 400, 10_000).withArm("old"),
        Observation.counted("shop", 600, 10_000).withArm("bold"));
    browser.openKey("shop");
    browser.awaitText("#arms", "idle no trials yet", "old control", "+49.9% (+32.6% to +69.7%)");
    assertThat(browser.texts("#arms td.lift")).filteredOn(lift -> !lift.isEmpty()).hasSize(1);
    browser.awaitText("#verdict", "no winner yet", "bold leads");
    browser.click("[data-pause='idle']");
    browser.awaitText("#arms", "idle paused", "bold winner", "Resume");
    browser.awaitText("#verdict", "bold is the winner");
    assertThat(bed.read(Topic.WEIGHTS, Weights.class))
        .anyMatch(weights -> "bold".equals(weights.winner()));
    browser.click("[data-pause='idle']");
    Bed.eventually(() -> assertThat(browser.text("#arms")).doesNotContain("paused", "Resum"));
  }

  @Test
  void theDownloadedTableHasTheColumnsAndTheTextOfAnalyze() throws IOException {
    List<String> names =
        List.of("=1+1", "007", "a,\"b\"", "Mar 3", "12", "Zoë", "'quoted", "1e5", "TRUE");
    List<Observation> events =
        names.stream().map(name -> Observation.counted("@sheet", 30, 100).withArm(name)).toList();
    bed.send(events.toArray(Event[]::new));
    browser.openKey("@sheet");
    browser.awaitCount("#arms tbody tr", names.size());
    String saved = Files.readString(browser.download("#save-csv", "-sheet.csv"));
    String lines =
        events.stream()
            .map(event ->
                JsonNodeFactory.instance
                        .objectNode()
                        .put("key", event.key())
                        .put("arm", event.arm())
                        .put("successes", 30)
                        .put("trials", 100)
                    + "\n")
            .collect(Collectors.joining());
    String analyzed = Cli.run(lines, "analyze", "-", "--print=csv").out();
    assertThat(saved.lines().findFirst()).isEqualTo(analyzed.lines().findFirst());
    assertThat(firstCells(saved))
        .containsExactlyInAnyOrderElementsOf(firstCells(analyzed))
        .contains(List.of("'@sheet", "'=1+1", "30", "100"));
  }

  private static List<List<String>> firstCells(String csv) {
    return CsvReader.builder().ofCsvRecord(csv).stream()
        .map(row -> row.getFields().subList(0, 4))
        .toList();
  }

  @Test
  void hugeCountsStayReadable() {
    bed.send(
        Observation.counted("huge", 30_000_000_000L, 1_000_000_000_000L),
        Observation.counted("all-of-them", 9_000_000_000_000_000L, 9_000_000_000_000_000L),
        Observation.counted("none-of-them", 0, 9_000_000_000_000_000L));
    browser.openKey("huge");
    browser.awaitText("#arms", "3.000000%", "2.999967% – 3.000033%", "1,000,000,000,000");
    assertThat(browser.each("#arms td", "e.scrollWidth <= e.clientWidth")).containsOnly("true");
    browser.awaitText("#history", "3.00000%");
    assertThat(browser.texts("#posterior .tick"))
        .hasSizeGreaterThan(2)
        .allMatch(tick -> tick.matches("[23]\\.\\d{5}%"));
    assertLabelsAreApart("#history text");
    for (String key : List.of("all-of-them", "none-of-them")) {
      browser.openKey(key);
      browser.awaitText("#arms", "9,000,000,000,000,000");
      browser.awaitText("#history-note", "steps of");
      assertThat(browser.texts("#posterior .tick")).hasSizeBetween(1, 12).doesNotHaveDuplicates();
      assertThat(browser.each("#detail", "e.innerHTML"))
          .singleElement()
          .asString()
          .doesNotContain("NaN", "Infinity");
    }
  }

  private static void assertLabelsAreApart(String selector) {
    List<Rectangle> boxes = browser.boxes(selector);
    assertThat(boxes)
        .hasSizeGreaterThan(1)
        .allSatisfy(box -> assertThat(boxes).filteredOn(box::intersects).hasSize(1));
  }

  @Test
  void ofTwelveArmsTheBadLastOneIsCharted() {
    bed.send(
        IntStream.rangeClosed(1, 12)
            .mapToObj(i -> lot("machines", i == 12 ? 90 : 10, 0).withArm("m" + i))
            .toArray(Event[]::new));
    browser.openKey("machines");
    browser.awaitText("#summary", "8 of 12 arms");
    browser.awaitText("#readout", "m12");
    browser.click("[data-chart='m12']");
    browser.awaitText("#summary", "7 of 12 arms");
  }

  @Test
  void anyAddressGivesItsKeyOrSaysThatItIsNotFound() {
    browser.open("about:blank");
    browser.open(url + "/#100% cotton");
    browser.awaitText("#missing", "100% cotton was not found");
    bed.send(Observation.of("100% cotton", true), Observation.of("a+b&c=%41#", true));
    browser.awaitText("#key", "100% cotton");
    browser.openKey("a+b&c=%41#");
    browser.run("location.hash = '%E0%A4%A'");
    browser.awaitText("#missing", "not found");
    browser.run("location.hash = 'x'.repeat(3000)");
    browser.awaitText("#missing", "cannot be shown");
    assertThat(browser.text("#status")).isEqualTo("Live");
  }

  @Test
  void longNamesAreShortenedAndStillDiffer() {
    String key = "lengthy-" + "k".repeat(892);
    String half = "n".repeat(100);
    bed.send(
        Stream.of(half + half + "1", half + half + "2", half + "A" + half, half + "B" + half)
            .map(arm -> lot(key, 5, 0).withArm(arm))
            .toArray(Event[]::new));
    browser.type("#search", "lengthy");
    Bed.eventually(() ->
        assertThat(browser.texts("#ranking td a"))
            .hasSize(4)
            .doesNotHaveDuplicates()
            .allMatch(name -> name.startsWith("lengthy") && name.length() < 150));
    browser.resize(390, 800);
    browser.assertFitsTheWidth();
    browser.click("#ranking a");
    Bed.eventually(
        () -> assertThat(browser.texts("#arms .name")).hasSize(4).doesNotHaveDuplicates());
    assertThat(browser.boxes("#key").getFirst().height).isLessThan(130);
    browser.click("#whole-key summary");
    browser.awaitText("#whole-key", key);
    browser.assertFitsTheWidth();
  }

  @Test
  void onAPhoneATappedAlertComesIntoViewWithItsCounts() {
    bed.send(
        IntStream.range(0, 30).mapToObj(i -> lot("line-phone-" + i, 100, 0)).toArray(Event[]::new));
    browser.resize(390, 700);
    browser.type("#search", "phone");
    browser.awaitText("#more-alerts", "Show all 30");
    browser.click("#more-alerts");
    browser.awaitCount("#alerts li", 30);
    browser.assertFitsTheWidth();
    browser.click("#alerts li:last-child a");
    browser.assertInView("#key");
    assertThat(browser.texts("#arms [data-heading='Trials']")).containsExactly("1,000");
    assertThat(browser.texts("#arms [data-heading='Successes']")).containsExactly("100");
    browser.assertFitsTheWidth();
  }

  @Test
  void aRejectOpensInFullAndUsersTextStaysText() {
    String value = MARKUP + " filler".repeat(300) + " the end";
    bed.sendTo(bed.topic(Topic.OBSERVATIONS), 1, value);
    bed.send(
        Observation.counted(MARKUP, 3, 1_000_000).withArm(MARKUP),
        Observation.counted(MARKUP, 30, 1_000_000).withArm("b"),
        Observation.of(MARKUP, false).withArm("stray"));
    browser.click("#rejects summary");
    browser.awaitText(
        "#rejects-card",
        "bad-json",
        value,
        "Topic " + bed.topic(Topic.OBSERVATIONS) + ", partition 1, offset ",
        "What HTTP refused is not here");
    assertThat(browser.text("#rejects time")).matches("\\d+ \\w+ 20\\d\\d, [\\d:]+");
    browser.openKey(MARKUP);
    browser.awaitText(
        "#arms",
        MARKUP,
        "P(highest)",
        ">99.9%",
        "4.0 ppm",
        "stray new mostly prior 33% 1% – 84% 0 1");
    assertThat(browser.run("return document.querySelectorAll('#app img').length")).isEqualTo(0L);
  }

  @Test
  void aCurveHasOnePeakAndCloseLimitsKeepTheirLabelsApart() {
    for (long[] counts :
        new long[][] {{30, 1000}, {3, 1_000_000}, {7, 10}, {999, 1000}, {5000, 10_000}}) {
      String key = "peak-" + counts[0];
      bed.send(Observation.counted(key, counts[0], counts[1]));
      browser.openKey(key);
      double[] heights =
          Pattern.compile(",([\\d.]+)")
              .matcher(browser.each("#posterior .line", "e.getAttribute('d')").getFirst())
              .results()
              .mapToDouble(y -> -Double.parseDouble(y.group(1)))
              .toArray();
      String course =
          IntStream.range(1, heights.length)
              .filter(i -> heights[i] != heights[i - 1])
              .mapToObj(i -> heights[i] > heights[i - 1] ? "u" : "d")
              .collect(Collectors.joining());
      assertThat(course).as(key).matches("u{5,}d{5,}");
    }
    bed.send(Observation.counted("two-limits", 28, 1000), Observation.counted("coin", 2, 7));
    browser.openKey("two-limits");
    for (String chart : List.of("#posterior", "#history")) {
      browser.awaitText(chart, "alert below 2.4%", "alert above 3.05%", "alert above 3.06%");
      assertLabelsAreApart(chart + " .label");
    }
    browser.openKey("coin");
    assertThat(browser.texts("#posterior .dot")).hasSize(2);
  }
}
