package dev.credence.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.credence.internal.settings.Topic;
import dev.credence.message.Observation;
import java.io.File;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

class DashboardIT {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  private static Optional<File> onPath(String program) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getenv().getOrDefault("PATH", ""))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst();
  }

  private static ChromeDriver browser() {
    Optional<File> chromium = onPath("chromium");
    Optional<File> driver = onPath("chromedriver");
    assumeTrue(
        chromium.isPresent() && driver.isPresent(),
        "chromium and chromedriver are not both on the PATH");
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(chromium.get())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-background-networking",
                "--disable-component-update",
                "--window-size=1400,900");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(driver.get()).build(), options);
  }

  private static void awaitText(ChromeDriver browser, String id, String... texts) {
    Bed.eventually(() -> assertThat(browser.findElement(By.id(id)).getText()).contains(texts));
  }

  @Test
  void showsKeysAlertsAndRejectsLiveAndUsersTextAsText(@TempDir Path folder) {
    ChromeDriver browser = browser();
    String yaml =
        "inputs: [{topic: NAME.web, where: {type: view}}]\nhttp: {token: s3cret}\nmodels: [{match: line, memory: adaptive, prior: {mean: 0.01, strength: 200}, levels: [{name: low, upTo: 0.01}, {name: high}], alerts: [{name: too-many, above: 0.02}]}]";
    try (Bed bed = new Bed(folder, Brokers.shared(), yaml)) {
      browser.get(bed.start("one").printed("Dashboard"));
      awaitText(browser, "sign-in", "needs a token");
      for (String wrong : List.of("s3c ret", "S3CRET")) {
        browser.findElement(By.id("token")).sendKeys(wrong, Keys.ENTER);
        awaitText(browser, "status", "That token was refused");
        browser.findElement(By.id("token")).clear();
      }
      browser.findElement(By.id("token")).sendKeys("s3cret", Keys.ENTER);
      awaitText(browser, "empty", "curl http://127.0.0.1");

      bed.sendTo(
          bed.name + ".web",
          0,
          Collections.nCopies(1000, "{\"TYPE\":\"view\"}").toArray(String[]::new));
      awaitText(browser, "warnings", ".web", "used none", "check --sample");
      bed.send(
          Observation.counted(MARKUP, 3, 1_000_000).withArm(MARKUP),
          Observation.counted(MARKUP, 30, 1_000_000).withArm("b"),
          Observation.of(MARKUP, false).withArm("stray"));
      bed.sendRaw(bed.topic(Topic.OBSERVATIONS), 0, MARKUP.getBytes(UTF_8));
      awaitText(browser, "key", MARKUP);
      awaitText(
          browser,
          "arms",
          MARKUP,
          "P(highest)",
          ">99.9%",
          "4.0 ppm",
          "stray 33% 1% – 84% 0 1 new, mostly prior");
      awaitText(browser, "rejects", "bad-json", MARKUP);
      assertThat(browser.findElements(By.cssSelector("#app img"))).isEmpty();
      assertThat(browser.findElements(By.tagName("canvas"))).hasSize(2);

      IntStream.range(10, 40).forEach(i -> bed.send(Observation.of("key-" + i, true)));
      bed.send(
          Observation.counted("line", 10, 1000).withTime(Instant.parse("2026-03-10T12:00:00Z")),
          Observation.counted("line", 90, 1000).withTime(Instant.parse("2026-03-11T12:00:00Z")));
      awaitText(browser, "alerts", "too-many", "on events up to", "2026");
      Bed.eventually(() -> assertThat(browser.findElement(By.id("next")).isDisplayed()).isTrue());
      browser.findElement(By.id("next")).sendKeys(Keys.ENTER);
      awaitText(browser, "keys", "key-39");
      browser.findElement(By.id("search")).sendKeys("li");
      Bed.eventually(
          () -> assertThat(browser.findElement(By.id("keys")).getText()).startsWith("line"));
      browser.switchTo().activeElement().sendKeys(Keys.TAB);
      browser.switchTo().activeElement().sendKeys(Keys.ENTER);
      awaitText(browser, "levels", "low ≤ 1%", "high");
      awaitText(browser, "summary", "the rate changed", "2026");

      browser.manage().window().setSize(new Dimension(390, 800));
      Bed.eventually(() ->
          assertThat(
                  browser.executeScript(
                      "return document.documentElement.scrollWidth <= innerWidth"))
              .isEqualTo(true));
    } finally {
      browser.quit();
    }
  }
}
