package dev.credence.internal.state;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.message.Event;
import dev.credence.message.Observation;
import dev.credence.message.Picker;
import dev.credence.message.Request;
import dev.credence.message.Reward;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Choosing among headlines that come and go, with late clicks. With {@code -Dupworthy=FOLDER}, the
 * rates are those of the Upworthy Research Archive, from {@code n_matrix.csv} and {@code
 * y_matrix.csv}; otherwise they are drawn to be like them.
 */
@Tag("long")
class HeadlinesTest {
  private static final int ARCHIVE = 60;
  private static final Duration TICK = Duration.ofSeconds(15);

  /**
   * Some pages, each with its headlines' rates. A page starts with a few, and gains one now and
   * then, in place of its oldest if it is full.
   *
   * @param pageEvery in ticks, like the other periods
   */
  private record Scenario(
      List<double[]> pages,
      int pageEvery,
      int life,
      int first,
      int headlineEvery,
      int most,
      int viewsInATick) {}

  private static final double MEAN_DELAY_MILLIS = 7 * 60_000;

  private record Click(long time, int page, int headline, long view) {}

  private interface Player {
    /** Returns what chooses among a range of a page's headlines during this tick. */
    IntSupplier chooser(int page, int from, int to);

    void view(int page, int headline, long view, long time);

    void click(Click click);

    void endTick();
  }

  private static List<double[]> rates() throws IOException {
    String folder = System.getProperty("upworthy");
    Study study = new Study(1);
    if (folder == null) {
      return Stream.generate(() -> study.beta(0.016, 120))
          .map(rate ->
              DoubleStream.generate(() -> study.beta(rate, 16 / rate))
                  .limit(4 + study.random.nextInt(3))
                  .toArray())
          .limit(ARCHIVE)
          .toList();
    }
    List<String> views = Files.readAllLines(Path.of(folder, "n_matrix.csv"));
    List<String> clicks = Files.readAllLines(Path.of(folder, "y_matrix.csv"));
    return study
        .random
        .ints(1, views.size())
        .distinct()
        .limit(ARCHIVE)
        .mapToObj(row -> {
          double[] n = numbers(views.get(row));
          double[] y = numbers(clicks.get(row));
          return IntStream.range(0, n.length)
              .filter(i -> n[i] > 0)
              .mapToDouble(i -> y[i] / n[i])
              .toArray();
        })
        .toList();
  }

  private static double[] numbers(String row) {
    return Stream.of(row.split(",", -1)).skip(1).mapToDouble(Double::parseDouble).toArray();
  }

  /**
   * Returns the clicks that are expected to be lost against always showing the best headline on
   * offer.
   */
  private static double lost(Scenario scenario, Player player) {
    RandomGenerator random = new SplittableRandom(2);
    Queue<Click> coming = new PriorityQueue<>(Comparator.comparingLong(Click::time));
    double lost = 0;
    long view = 0;
    long now = new Rig("").now;
    for (int tick = 0;
        tick < scenario.pages.size() * scenario.pageEvery + scenario.life;
        tick++, now += TICK.toMillis()) {
      for (int page = 0; page < scenario.pages.size(); page++) {
        int age = tick - page * scenario.pageEvery;
        if (age < 0 || age >= scenario.life) {
          continue;
        }
        double[] rates = scenario.pages.get(page);
        int to = Math.min(rates.length, scenario.first + age / scenario.headlineEvery);
        int from = Math.max(0, to - scenario.most);
        double best = Arrays.stream(rates, from, to).max().orElseThrow();
        IntSupplier chooser = player.chooser(page, from, to);
        for (int i = 0; i < scenario.viewsInATick; i++) {
          int headline = chooser.getAsInt();
          long time = now + TICK.toMillis() * i / scenario.viewsInATick;
          lost += best - rates[headline];
          player.view(page, headline, ++view, time);
          if (random.nextDouble() < rates[headline]) {
            coming.add(
                new Click(
                    time + (long) Math.min(3_500_000, MEAN_DELAY_MILLIS * random.nextExponential()),
                    page,
                    headline,
                    view));
          }
        }
      }
      while (!coming.isEmpty() && coming.element().time <= now + TICK.toMillis()) {
        player.click(coming.remove());
      }
      player.endTick();
    }
    return lost;
  }

  private static Player credence(String yaml) {
    Rig rig = new Rig("snapshots: {grid: false}\n" + yaml);
    RandomGenerator random = new SplittableRandom(3);
    List<Event> events = new ArrayList<>();
    return new Player() {
      @Override
      public IntSupplier chooser(int page, int from, int to) {
        rig.send(
            Request.of("t" + page)
                .withArms(IntStream.range(from, to).mapToObj(String::valueOf).toList())
                .explained());
        Picker picker = new Picker(0, "t", requireNonNull(rig.decisions.remove(0).choices()));
        return () -> Integer.parseInt(picker.pick(String.valueOf(random.nextLong())).choice());
      }

      @Override
      public void view(int page, int headline, long view, long time) {
        events.add(
            new Observation(
                "t" + page,
                String.valueOf(headline),
                0,
                1,
                String.valueOf(view),
                Instant.ofEpochMilli(time)));
      }

      @Override
      public void click(Click click) {
        events.add(
            Reward.of(String.valueOf(click.view)).withTime(Instant.ofEpochMilli(click.time)));
      }

      @Override
      public void endTick() {
        rig.advance(TICK).send(events).published.clear();
        events.clear();
      }
    };
  }

  /**
   * It has a uniform prior, counts a view as a failure until its click, and updates after every
   * view.
   */
  private static Player textbook() {
    Study study = new Study(3);
    int[][] views = new int[ARCHIVE][100];
    int[][] clicks = new int[ARCHIVE][100];
    return new Player() {
      @Override
      public IntSupplier chooser(int page, int from, int to) {
        return () -> {
          List<Double> draws =
              IntStream.range(from, to)
                  .mapToObj(i ->
                      study.beta(
                          (clicks[page][i] + 1.0) / (views[page][i] + 2), views[page][i] + 2))
                  .toList();
          return from + draws.indexOf(Collections.max(draws));
        };
      }

      @Override
      public void view(int page, int headline, long view, long time) {
        views[page][headline]++;
      }

      @Override
      public void click(Click click) {
        clicks[click.page][click.headline]++;
      }

      @Override
      public void endTick() {}
    };
  }

  /** Returns the clicks that a learned prior loses, as a share of those that the textbook loses. */
  private static double compare(String name, Scenario scenario) {
    double textbook = lost(scenario, textbook());
    double learned = lost(scenario, credence("models: [{match: '*', prior: learned}]"));
    System.out.printf(
        "clicks lost, %s: textbook %.0f, default %.0f, learned %.0f%n",
        name, textbook, lost(scenario, credence("")), learned);
    return learned / textbook;
  }

  @Test
  void onAFrontPageALearnedPriorLosesFarFewerClicksThanTextbookThompsonSampling()
      throws IOException {
    double[] all = rates().stream().flatMapToDouble(DoubleStream::of).toArray();
    RandomGenerator random = new SplittableRandom(4);
    List<double[]> pages =
        Stream.generate(() -> random.ints(92, 0, all.length).mapToDouble(i -> all[i]).toArray())
            .limit(6)
            .toList();
    assertThat(compare("front pages", new Scenario(pages, 1, 1440, 20, 20, 20, 125)))
        .isLessThan(0.75);
  }

  /** Each test has many views for each headline, so the prior matters little. */
  @Test
  void inShortTestsOfAFewHeadlinesItLosesNoMore() throws IOException {
    assertThat(compare("separate tests", new Scenario(rates(), 20, 480, 2, 40, 20, 35)))
        .isLessThan(1.15);
  }
}
