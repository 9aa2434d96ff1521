package dev.credence.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnalyzeTest {
  /**
   * Each row has a model, counts as "arm successes trials", what to print, and a reference answer.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          grid: [0, 0.5, 1] | a 1 1 | snapshots | /probs/2 | 0.6666666666666666 | 1e-11
          grid: [0.1, 0.2, 0.3, 0.4], prior: {weights: [1, 3, 0, 6]} | a 3 12 | snapshots | /mean | 0.2983120745750084 | 1e-10
          grid: [0.4, 0.6], prior: {weights: [1e308, 1e308]} | a 1 2 | snapshots | /probs/0 | 0.5 | 1e-11
          grid: {from: 0.01, to: 0.1, points: 10} | a 45 1000 | snapshots | /probs/3 | 0.4441967251407603 | 1e-11
          grid: auto | a 3 1000000 | snapshots | /credibleInterval/high | 8.767239021006088e-6 | 4e-8
          grid: auto | a 0 47 | snapshots | /credibleInterval/high | 0.07397278534728022 | 4e-4
          prior: {beta: [0.5, 0.5]} | a 0 1 | snapshots | /median | 0.16319398540839275 | 5e-3
          prior: {beta: [0.1, 99.9]} | a 0 5000 | snapshots | /mean | 1.9607843137254903e-5 | 3e-7
          levels: [{name: ok, upTo: 1e-5}, {name: bad}] | a 3 1000000 | snapshots | /levels/bad | 0.01033571017962392 | 2e-3
          inspection: {sensitivity: 0.9, specificity: 0.99} | a 150 10000 | snapshots | /mean | 0.005726950928795332 | 7e-6
          inspection: {sensitivity: 0.9, specificity: 0.99} | a 150 10000 | snapshots | /predictive | 0.015096986326627836 | 7e-6
          grid: [0.25, 0.5, 0.75], decisions: {arms: [a, b]} | a 2 3 | weights | /choices/0/expectedLoss | 0.07083333333333333 | 1e-9
          grid: [0.25, 0.5, 0.75], decisions: {goal: min, arms: [a, b]} | a 2 3 | weights | /choices/1/pBest | 0.6 | 1e-9
          grid: {from: 0.1, to: 0.9, points: 9}, decisions: {explore: 0.2} | a 7 10; b 3 5; c 60 100; d 0 9 | weights | /choices/0/probability | 0.48185182902553186 | 1e-9
          grid: auto | a 120 100000; b 100 100000 | weights | /choices/0/pBest | 0.9109302616526659 | 2e-3
          grid: auto | a 1 30; b 40000 1000000; c 0 5 | weights | /choices/1/pBest | 0.07680357043997299 | 2e-3
          decisions: {actions: [{name: x, weight: 1}, {name: y, weight: 3}, {name: z, weight: 6}]} | a 1 1 | weights | /choices/2/probability | 0.6 | 1e-11
          decisions: {actions: [{name: x}, {name: y}]} | a 1 1 | weights | /choices/1/probability | 0.5 | 1e-11
          """)
  void givesTheReferenceAnswer(
      String model,
      String counts,
      String print,
      String field,
      double answer,
      double tolerance,
      @TempDir Path folder)
      throws IOException {
    Path settings =
        Files.writeString(folder.resolve("settings.yaml"), "models: [{match: k, " + model + "}]");
    Cli run =
        Cli.run(
            counts.replace("; ", "\n"),
            "analyze",
            "-",
            "--config=" + settings,
            "--print=" + print,
            "--key-value=k",
            "--delimiter= ",
            "--columns=arm,successes,trials");
    assertThat(run.lines().get(0).at(field).asDouble(-1)).isCloseTo(answer, within(tolerance));
  }

  @Test
  void exactWeightsAreWholeNumbersInLowestTerms(@TempDir Path folder) throws IOException {
    Path cold =
        Files.writeString(
            folder.resolve("cold.yaml"),
            "models: [{match: k, grid: [0, 1], prior: {weights: [9, 1]}, inspection: {sensitivity: 0.86, specificity: 0.97}}]");
    assertThat(
            Cli.run("key,outcome\nk,1", "analyze", "-", "--exact", "--config=" + cold)
                .lines()
                .get(0)
                .path("exactWeights"))
        .hasToString("[\"27\",\"86\"]");
    assertThat(Cli.run("", "analyze", "config/coin.jsonl", "--exact").err())
        .contains("--exact needs a fixed grid");
  }

  @Test
  void theTableSuitsItsUnitsAndKeepsUsersTextAsText() {
    Cli run =
        Cli.run(
            "key,arm,successes,trials\nk,a\u001b[2J,3,1000000\nk,b,54000,1000000\n",
            "analyze",
            "-");
    assertThat(run.out())
        .contains(
            "P(highest)",
            "a\\u001b[2J",
            "1,000,000",
            "1.09 ppm to 8.77 ppm",
            "5.36% to 5.44%",
            ">99.9%",
            "█");
  }

  @Test
  void sparseKeysGetAHintAndALearnedPriorAndCanBeRanked() {
    String file =
        "key,successes,trials\nbad,159,3000\nlucky,1,5\n"
            + IntStream.range(0, 200)
                .mapToObj(line -> "line%d,%d,200\n".formatted(line, 1 + line % 3))
                .collect(Collectors.joining());
    assertThat(Cli.run(file, "analyze", "-").err()).contains("201 of 202 rates", "--prior learned");
    Cli table = Cli.run(file, "analyze", "-", "--prior=learned", "--sort=highest");
    assertThat(table.err()).isEmpty();
    assertThat(table.out().lines().skip(1).findFirst().orElseThrow()).startsWith("bad ");
    List<JsonNode> lowest =
        Cli.run(file, "analyze", "-", "--prior=learned", "--sort=lowest", "--print=snapshots")
            .lines();
    assertThat(lowest)
        .hasSize(202)
        .extracting(snapshot -> snapshot.at("/credibleInterval/high").asDouble())
        .isSorted();
    assertThat(lowest.get(0).at("/prior/mean").asDouble()).isCloseTo(0.01, within(0.001));
    assertThat(Cli.run(file, "analyze", "-", "--prior=beta").err()).contains("learned or uniform");
    assertThat(Cli.run(file, "analyze", "-", "--sort=lowest", "--print=alerts").err())
        .contains("--sort goes with");
  }

  @Test
  void alertsAreCheckedAfterEachRow() {
    List<JsonNode> alerts =
        Cli.run(
                "",
                "analyze",
                "config/inspections.csv",
                "--config=config/defects.yaml",
                "--key=plant,line",
                "--successes=flagged",
                "--trials=inspected",
                "--print=alerts")
            .lines();
    assertThat(alerts)
        .singleElement()
        .satisfies(alert -> assertThat(alert.path("time").asText()).startsWith("2026-03-02T1"));
  }

  @Test
  void aBadRowStopsEverythingUnlessItIsToBeSkipped() {
    String file = "key,outcome\nk,1\nk,2\nk,0\n";
    Cli stopped = Cli.run(file, "analyze", "-");
    assertThat(stopped.status()).isEqualTo(2);
    assertThat(stopped.out()).isEmpty();
    assertThat(stopped.err()).contains("line 3", "\"2\"");
    Cli skipped = Cli.run(file, "analyze", "-", "--skip-bad", "--print=snapshots");
    assertThat(skipped.lines().get(0).path("trials").asInt()).isEqualTo(2);
    assertThat(skipped.err()).contains("skipped in standard input: 1");
  }

  @Test
  void unmatchedRewardsAreCountedAndAreNoFailure(@TempDir Path folder) throws IOException {
    Path rewards = Files.writeString(folder.resolve("clicks.csv"), "trial_id\n1\n1\n9\n");
    Cli run =
        Cli.run(
            "key,outcome,Trial ID\nk,0,1\nk,0,2\n",
            "analyze",
            "-",
            "--rewards=" + rewards,
            "--print=snapshots");
    assertThat(run.lines().get(0).path("successes").asInt()).isOne();
    assertThat(run.err()).contains("1 unmatched");
  }

  @Test
  void aMisspeltFieldIsRefusedInJsonToo() {
    Cli run = Cli.run("{\"key\":1,\"variant\":2,\"outcome\":1}", "analyze", "-", "--arm=varient");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("\"varient\"");
  }

  @Test
  void aRewardThatSaysFalseIsNotASuccess(@TempDir Path folder) throws IOException {
    Path rewards = Files.writeString(folder.resolve("rewards.csv"), "trialId,outcome\n1,1\n2,0\n");
    assertThat(
            Cli.run("key,outcome,trialId\nk,0,1\nk,0,2", "analyze", "-", "--rewards=" + rewards)
                .err())
        .contains("line 3", "outcome is false");
  }

  @Test
  void aMemoryWithNoTimesIsPointedOut() {
    assertThat(
            Cli.run("key,outcome\nplant-a,0", "analyze", "-", "--config=config/defects.yaml").err())
        .contains("--time");
  }

  @Test
  void theTableSaysWhichWayIsBestAndComparesNoNewArm() {
    String[] args = {
      "analyze",
      "config/suppliers.csv",
      "--key=part",
      "--arm=supplier",
      "--successes=defective",
      "--trials=inspected",
      "--goal=min"
    };
    assertThat(Cli.run("", args).out().lines())
        .satisfiesExactly(
            heading -> assertThat(heading).contains("P(lowest)").doesNotContain("P(highest)"),
            north -> assertThat(north).endsWith(">99.9%"),
            south -> assertThat(south).endsWith("<0.1%"),
            west ->
                assertThat(west).matches(".*[·▁-█] +new: too few trials to compare, mostly prior"));
  }

  @Test
  void aLoneArmStillShowsItsTerms(@TempDir Path folder) throws IOException {
    String events =
        """
        {"key":"plain","arm":"a","outcome":true}
        {"key":"set","arm":"a","outcome":true}
        {"key":"set","arm":"a","set":{"paused":true}}
        {"key":"listed","arm":"a","outcome":true}
        """;
    Path settings =
        Files.writeString(
            folder.resolve("terms.yaml"),
            "models: [{match: listed, decisions: {arms: [{name: a, share: 0.25}]}}]");
    assertThat(Cli.run(events, "analyze", "-", "--config=" + settings).out().lines().skip(1))
        .satisfiesExactly(
            listed -> assertThat(listed).contains("share 25%"),
            plain -> assertThat(plain).doesNotContain("share", "paused"),
            set -> assertThat(set).contains("paused"));
  }

  @Test
  void anAdWithNoImpressionsIsNotTheBestHoweverFewTheClicks() {
    assertThat(
            Cli.run(
                "key,arm,successes,trials\nk,a,1,900\nk,b,7,900\nk,c,0,0\nTotal,,8,1800",
                "analyze",
                "-"))
        .satisfies(
            run ->
                assertThat(run.out())
                    .containsPattern("k +b .* 98\\.1%\n")
                    .containsPattern("k +c .*[·▁-█] +mostly prior\n"),
            run -> assertThat(run.err()).contains("line 5: \"Total\" is a row of totals"));
  }

  @Test
  void aRewardsFileThatHasTheArmsColumnRewardsOnlyThatArm(@TempDir Path folder) throws IOException {
    Path clicks = Files.writeString(folder.resolve("clicks.csv"), "trialId,banner\n1,b\n");
    assertThat(
            Cli.run(
                    "key,banner,outcome,trialId\nk,a,0,1\nk,b,0,1",
                    "analyze",
                    "-",
                    "--arm=banner",
                    "--rewards=" + clicks,
                    "--print=snapshots")
                .lines())
        .extracting(snapshot -> snapshot.path("successes").asInt())
        .containsExactly(0, 1);
  }

  @Test
  void aHistoryKeepsTheStepThatWasAskedForHoweverOldItsRows() {
    String rows =
        "time,key,outcome\n2026-03-01 10:00,k,0\n2020-03-01 10:20,k,1\n2020-03-01 10:14,k,0\n2020-03-01 10:29,k,0\n";
    assertThat(Cli.run(rows, "analyze", "-", "--step=15m").lines())
        .map(step ->
            step.path("start").asText() + " " + step.path("successes") + "/" + step.path("trials"))
        .containsExactly(
            "2020-03-01T10:00:00Z 0/1", "2020-03-01T10:15:00Z 1/2", "2026-03-01T10:00:00Z 0/1");
    assertThat(Cli.run(rows, "analyze", "-", "--print=history").lines())
        .map(step -> step.has("start"))
        .containsExactly(false, true);
    assertThat(Cli.run(rows, "analyze", "-", "--step=1month").err())
        .contains("whole number of minutes, hours or days");
    assertThat(Cli.run(rows, "analyze", "-", "--step=1d", "--print=alerts").err())
        .contains("--step goes with --print history");
  }

  @Test
  void csvKeepsNamesAsTextAndGivesRatesAsFractions() {
    assertThat(
            Cli.run(
                    "key,arm,successes,trials\n\"=HYPERLINK(\"\"x\"\")\",007,7,10\nline 2,12,0,0\nline 2,1/2,1,2\n",
                    "analyze",
                    "-",
                    "--print=csv")
                .out()
                .lines())
        .anyMatch(line -> line.startsWith("key,arm,successes,trials,mean,low,high,"))
        .anyMatch(line -> line.startsWith("\"'=HYPERLINK(\"\"x\"\")\",'007,7,10,0.6666"))
        .anyMatch(line -> line.startsWith("line 2,'1/2,1,2,0."));
  }

  @Test
  void aReportNeverOverwritesDataAndRefusesTooManyArms(@TempDir Path folder) {
    assertThat(
            Cli.run(
                    "",
                    "analyze",
                    "config/banners.jsonl",
                    "--report=" + folder.resolve("counts.csv"))
                .err())
        .contains("such as report.html");
    String rows =
        IntStream.range(0, 2001)
            .mapToObj(i -> i + ",1\n")
            .collect(Collectors.joining("", "key,outcome\n", ""));
    assertThat(Cli.run(rows, "analyze", "-", "--report=" + folder.resolve("many.html")).err())
        .contains("up to 2,000", "has 2,001");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aStrayArmHasNoLiftAndDoesNotFlattenTheOthersPictures() {
    String rows = "key,arm,successes,trials\nk,old,400,10000\nk,bold,600,10000\nk,stray,0,1\n";
    assertThat(Cli.run(rows, "analyze", "-", "--control=old").out())
        .containsOnlyOnce("% (")
        .contains("+49.9% (", "posterior, 3.0");
    assertThat(Cli.run(rows, "analyze", "-", "--control=stray").out()).doesNotContain("lift");
  }
}
