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
 * Headline tests that come and go, with late clicks and late headlines. With {@code
 * -Dupworthy=FOLDER}, the rates are those of the Upworthy Research Archive, from {@code
 * n_matrix.csv} and {@code y_matrix.csv}; otherwise they are drawn to be like them.
 */
@Tag("long")
class HeadlinesTest {
  private static final int TESTS = Integer.getInteger("headlineTests", 60);
  private static final Duration TICK = Duration.ofSeconds(15);
  private static final int TICKS_BETWEEN_TESTS = 20;
  private static final int TICKS_OF_A_TEST = 480;
  private static final int TICKS_BETWEEN_HEADLINES = 40;
  private static final int VIEWS_IN_A_TICK = 35;
  private static final double MEAN_DELAY_MILLIS = 7 * 60_000;

  private record Click(long time, int test, int headline, long view) {}

  private interface Player {
    /** Returns what chooses among a test's first headlines during this tick. */
    IntSupplier chooser(int test, int headlines);

    void view(int test, int headline, long view, long time);

    void click(Click click);

    void endTick();
  }

  private static List<double[]> rates() throws IOException {
    String folder = System.getProperty("upworthy");
    Study study = new Study(1);
    if (folder == null) {
      return Stream.generate(() -> study.beta(0.016, 120))
          .map(
              rate ->
                  DoubleStream.generate(() -> study.beta(rate, 16 / rate))
                      .limit(4 + study.random.nextInt(3))
                      .toArray())
          .limit(TESTS)
          .toList();
    }
    List<String> views = Files.readAllLines(Path.of(folder, "n_matrix.csv"));
    List<String> clicks = Files.readAllLines(Path.of(folder, "y_matrix.csv"));
    return study
        .random
        .ints(1, views.size())
        .distinct()
        .limit(TESTS)
        .mapToObj(
            row -> {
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
   * Returns the clicks that are expected to be lost against always showing the best headline so
   * far.
   */
  private static double lost(List<double[]> rates, Player player) {
    RandomGenerator random = new SplittableRandom(2);
    Queue<Click> coming = new PriorityQueue<>(Comparator.comparingLong(Click::time));
    double lost = 0;
    long view = 0;
    long now = new Rig("").now;
    for (int tick = 0;
        tick < TESTS * TICKS_BETWEEN_TESTS + TICKS_OF_A_TEST;
        tick++, now += TICK.toMillis()) {
      for (int test = 0; test < TESTS; test++) {
        int age = tick - test * TICKS_BETWEEN_TESTS;
        if (age < 0 || age >= TICKS_OF_A_TEST) {
          continue;
        }
        double[] open =
            Arrays.copyOf(
                rates.get(test),
                Math.min(rates.get(test).length, 2 + age / TICKS_BETWEEN_HEADLINES));
        double best = Arrays.stream(open).max().orElseThrow();
        IntSupplier chooser = player.chooser(test, open.length);
        for (int i = 0; i < VIEWS_IN_A_TICK; i++) {
          int headline = chooser.getAsInt();
          long time = now + TICK.toMillis() * i / VIEWS_IN_A_TICK;
          lost += best - open[headline];
          player.view(test, headline, ++view, time);
          if (random.nextDouble() < open[headline]) {
            coming.add(
                new Click(
                    time + (long) Math.min(3_500_000, MEAN_DELAY_MILLIS * random.nextExponential()),
                    test,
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
      public IntSupplier chooser(int test, int headlines) {
        rig.send(
            Request.of("t" + test)
                .withArms(IntStream.range(0, headlines).mapToObj(String::valueOf).toList())
                .explained());
        Picker picker = new Picker(0, "t", requireNonNull(rig.decisions.remove(0).choices()));
        return () -> Integer.parseInt(picker.pick(String.valueOf(random.nextLong())).choice());
      }

      @Override
      public void view(int test, int headline, long view, long time) {
        events.add(
            new Observation(
                "t" + test,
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
    int[][] views = new int[TESTS][20];
    int[][] clicks = new int[TESTS][20];
    return new Player() {
      @Override
      public IntSupplier chooser(int test, int headlines) {
        return () -> {
          List<Double> draws =
              IntStream.range(0, headlines)
                  .mapToObj(
                      i ->
                          study.beta(
                              (clicks[test][i] + 1.0) / (views[test][i] + 2), views[test][i] + 2))
                  .toList();
          return draws.indexOf(Collections.max(draws));
        };
      }

      @Override
      public void view(int test, int headline, long view, long time) {
        views[test][headline]++;
      }

      @Override
      public void click(Click click) {
        clicks[click.test][click.headline]++;
      }

      @Override
      public void endTick() {}
    };
  }

  @Test
  void aLearnedPriorLosesFewerClicksThanTextbookThompsonSampling() throws IOException {
    List<double[]> rates = rates();
    double textbook = lost(rates, textbook());
    double learned = lost(rates, credence("models: [{match: '*', prior: learned}]"));
    System.out.printf(
        "clicks lost in a test: textbook %.1f, default %.1f, learned %.1f%n",
        textbook / TESTS, lost(rates, credence("")) / TESTS, learned / TESTS);
    assertThat(learned).isLessThan(0.9 * textbook);
  }
}
