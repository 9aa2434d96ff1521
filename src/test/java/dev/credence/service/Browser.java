package dev.credence.service;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.awt.Rectangle;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/**
 * Headless Chromium, with the steps that the dashboard's tests share. Elements are named by CSS
 * selectors.
 */
final class Browser implements AutoCloseable {
  private final ChromeDriver driver;
  private final Path downloads;

  /** Skips the test if there is no browser. */
  Browser(Path downloads) {
    this.downloads = downloads;
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(Child.onPath("chromium").toFile())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-background-networking",
                "--disable-component-update");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setExperimentalOption(
        "prefs",
        Map.of(
            "download.default_directory",
            downloads.toString(),
            "profile.default_content_setting_values.automatic_downloads",
            1));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(Child.onPath("chromedriver").toFile())
                .build(),
            options);
    driver.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", "UTC"));
    driver.executeCdpCommand(
        "Page.addScriptToEvaluateOnNewDocument",
        Map.of(
            "source",
            "faults = []; addEventListener('error', (e) => faults.push(e.message)); addEventListener('unhandledrejection', (e) => faults.push(String(e.reason))); addEventListener('securitypolicyviolation', (e) => faults.push(e.violatedDirective))"));
    resize(1400, 900);
  }

  void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  void open(String url) {
    driver.get(url);
  }

  /** Goes to a key's page without loading the dashboard again, and waits for its figures. */
  void openKey(String key) {
    run("location.hash = encodeURIComponent(arguments[0])", key);
    Bed.eventually(() ->
        assertThat(each("#detail", "e.querySelector('#whole-key-text').textContent"))
            .containsExactly(key));
  }

  Object run(String script, Object... arguments) {
    return requireNonNullElse(driver.executeScript(script, arguments), "");
  }

  /**
   * Returns the visible text of each visible match. It is read in one step, as the page changes all
   * the time.
   */
  List<String> texts(String selector) {
    return each(selector, "(e.innerText ?? e.textContent).replace(/\\s+/g, ' ').trim()");
  }

  /** Returns an expression of {@code e} for each visible match. */
  List<String> each(String selector, String expression) {
    return ((List<?>)
            run(
                "return [...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility()).map((e) => String("
                    + expression
                    + "))",
                selector))
        .stream().map(String::valueOf).toList();
  }

  String text(String selector) {
    return String.join(" ", texts(selector));
  }

  void awaitText(String selector, String... parts) {
    Bed.eventually(() -> assertThat(text(selector)).contains(parts));
  }

  void awaitCount(String selector, int count) {
    Bed.eventually(() -> assertThat(texts(selector)).hasSize(count));
  }

  WebElement find(String selector) {
    Bed.eventually(() -> assertThat(texts(selector)).as(selector).isNotEmpty());
    return driver.findElement(By.cssSelector(selector));
  }

  void click(String selector) {
    WebElement target = find(selector);
    run("arguments[0].scrollIntoView({block: 'center'})", target);
    target.click();
  }

  void type(String selector, CharSequence... keys) {
    find(selector).sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.BACK_SPACE);
    find(selector).sendKeys(keys);
  }

  /** Drags across an element, between two distances from its middle. */
  void drag(String selector, int from, int to) {
    new Actions(driver)
        .moveToElement(find(selector), from, 0)
        .clickAndHold()
        .moveByOffset(to - from, 0)
        .release()
        .perform();
  }

  List<Rectangle> boxes(String selector) {
    return each(
            selector,
            "['x', 'y', 'width', 'height'].map((side) => Math.round(e.getBoundingClientRect()[side]))")
        .stream()
        .map(box -> Pattern.compile(",").splitAsStream(box).mapToInt(Integer::parseInt).toArray())
        .map(box -> new Rectangle(box[0], box[1], box[2], box[3]))
        .toList();
  }

  void assertInView(String selector) {
    Bed.eventually(() ->
        assertThat(
                each(
                    selector,
                    "e.getBoundingClientRect().top >= 0 && e.getBoundingClientRect().bottom <= innerHeight"))
            .containsExactly("true"));
  }

  void assertFitsTheWidth() {
    Bed.eventually(() ->
        assertThat(run("return document.documentElement.scrollWidth <= innerWidth"))
            .isEqualTo(true));
  }

  Path download(String button, String name) {
    click(button);
    Bed.eventually(() -> assertThat(downloads.resolve(name)).isNotEmptyFile());
    return downloads.resolve(name);
  }

  /**
   * Fails if a script has thrown, a chart has no size or no figures, or the page has broken its own
   * security policy.
   */
  void assertNoFaults() {
    assertThat(
            each("svg[viewBox]", "e.viewBox.baseVal.height > 100 && !e.innerHTML.includes('NaN')"))
        .doesNotContain("false");
    assertThat(run("return (window.faults ?? []).join()")).isEqualTo("");
  }

  @Override
  public void close() {
    driver.quit();
  }
}
