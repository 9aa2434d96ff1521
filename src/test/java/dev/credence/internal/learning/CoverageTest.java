package dev.credence.internal.learning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.state.Rig;
import dev.credence.internal.state.Study;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In seeded simulations, 95% intervals hold the true rate 93% to 98% of the time. */
class CoverageTest {
  private static final String LEARNED = "models: [{match: '*', prior: learned}]";

  private static void check(String what, int runs, String settings, Consumer<Study> simulation) {
    double coverage =
        IntStream.range(0, runs)
            .parallel()
            .mapToDouble(seed -> {
              Study study = new Study(seed);
              simulation.accept(study);
              return study.coverage(settings);
            })
            .average()
            .orElseThrow();
    System.out.printf("coverage, %s: %.1f%%%n", what, 100 * coverage);
    assertThat(coverage).as(what).isBetween(0.93, 0.98);
  }

  @ParameterizedTest
  @CsvSource({
    "1000,0.02,100,50",
    "1000,0.02,2000,500",
    "2000,0.005,200,10",
    "1000,0.3,10,5",
    "20,0.25,100,45",
    "5,0.1,30,100",
    "500,0.9,50,200"
  })
  void forKeysFromOnePopulation(int keys, double mean, double strength, int trials) {
    check(
        "%d keys around %s of strength %s, %d trials".formatted(keys, mean, strength, trials),
        Math.max(8, 4000 / keys),
        LEARNED,
        study -> {
          for (int key = 0; key < keys; key++) {
            study.count(
                "k" + key, null, study.beta(mean, strength), 1 + study.random.nextInt(2 * trials));
          }
        });
  }

  @ParameterizedTest
  @CsvSource({
    "0.5,0.01,0.3,10",
    "0.5,0.01,0.3,100",
    "0.1,0.02,0.6,30",
    "0.5,0.001,0.05,500",
    "0.03,0.01,0.2,200"
  })
  void forKeysFromTwoPopulations(double share, double low, double high, int trials) {
    check(
        "%s of keys at %s and the rest at %s, %d trials".formatted(share, high, low, trials),
        6,
        LEARNED,
        study -> {
          for (int key = 0; key < 1000; key++) {
            double mean = key < 1000 * share ? high : low;
            study.count(
                "k" + key, null, study.beta(mean, 10 / mean), 1 + study.random.nextInt(2 * trials));
          }
        });
  }

  @ParameterizedTest
  @CsvSource({
    "400,4,500,100",
    "400,4,5000,1000",
    "1,200,1000,300",
    "3,10,500,500",
    "1,3,300,500",
    "300,2,30,100"
  })
  void forArmsThatAreMoreAlikeThanTheirKeys(int keys, int arms, double likeness, int trials) {
    check(
        "%d keys of %d arms with likeness %s, %d trials".formatted(keys, arms, likeness, trials),
        Math.max(4, 3000 / keys / arms),
        LEARNED,
        study -> {
          for (int key = 0; key < keys; key++) {
            double rate = study.beta(0.03, 100);
            for (int arm = 0; arm < arms; arm++) {
              study.count(
                  "k" + key,
                  "a" + arm,
                  study.beta(rate, likeness),
                  1 + study.random.nextInt(2 * trials));
            }
          }
        });
  }

  static ToDoubleFunction<UniformRandomProvider> delays(String shape) {
    return switch (shape) {
      case "short" -> random -> -0.5 * Math.log(random.nextDouble());
      case "long" -> random -> -10 * Math.log(1 - 0.997 * random.nextDouble());
      case "fixed" -> random -> 3.5;
      default ->
          random -> random.nextBoolean() ? random.nextDouble(0.2, 1) : random.nextDouble(20, 30);
    };
  }

  @ParameterizedTest
  @CsvSource({
    "short,0.02,all",
    "long,0.02,all",
    "two-humped,0.02,all",
    "short,0.7,all",
    "long,0.7,all",
    "two-humped,0.7,all",
    "fixed,0.7,all",
    "long,0.7,adaptive",
    "two-humped,0.02,'{halfLife: 6h}'"
  })
  void forYoungArms(String shape, double rate, String memory) {
    Instant end = Rig.minute(180);
    check(
        "young arms at %s, %s delays, memory %s".formatted(rate, shape, memory),
        10,
        "models: [{match: '*', memory: %s}]".formatted(memory),
        study -> {
          study.show("old", rate, (int) (1000 / rate), Rig.START, end, delays(shape), end);
          for (int arm = 0; arm < 100; arm++) {
            study.truth.put("k" + arm, rate);
            study.show(
                "k" + arm,
                rate,
                (rate < 0.5 ? 500 : 50) + study.random.nextInt(rate < 0.5 ? 1000 : 400),
                Rig.minute(175),
                end,
                delays(shape),
                end);
          }
        });
  }

  @Test
  void forSparseKeysWhoseRatesDifferFromTheBusyOnes() {
    check(
        "busy keys at 5% and sparse ones at 1%",
        6,
        LEARNED,
        study -> {
          for (int key = 0; key < 1800; key++) {
            study.count(
                "k" + key,
                null,
                key < 300 ? study.beta(0.05, 2000) : study.beta(0.01, 150),
                key < 300 ? 3000 : 1 + key % 20);
          }
        });
  }
}
