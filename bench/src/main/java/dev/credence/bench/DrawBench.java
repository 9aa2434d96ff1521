package dev.credence.bench;

import dev.credence.probability.Discrete;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.AliasMethodDiscreteSampler;
import org.apache.commons.rng.sampling.distribution.DiscreteSampler;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One draw, against Commons RNG's alias sampler on the same generator. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
public class DrawBench {
  @Param({"3", "100", "10000"})
  public int values;

  private final SplittableRandom random = new SplittableRandom(1);
  private Discrete small;
  private Discrete huge;
  private DiscreteSampler commons;

  @Setup
  public void build() {
    long[] weights = random.longs(values, 1, 1000).toArray();
    small = Discrete.of(weights);
    huge =
        Discrete.of(
            Arrays.stream(weights)
                .mapToObj(weight -> BigInteger.valueOf(weight).shiftLeft(1000).add(BigInteger.ONE))
                .toList());
    UniformRandomProvider source =
        new UniformRandomProvider() {
          @Override
          public long nextLong() {
            return random.nextLong();
          }

          @Override
          public int nextInt() {
            return random.nextInt();
          }
        };
    commons =
        AliasMethodDiscreteSampler.of(source, Arrays.stream(weights).asDoubleStream().toArray());
  }

  @Benchmark
  public int credence() {
    return small.sampleIndex(random);
  }

  @Benchmark
  public int credenceWithThousandBitWeights() {
    return huge.sampleIndex(random);
  }

  @Benchmark
  public int commonsRng() {
    return commons.sample();
  }
}
