package dev.credence.internal.learning;

import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * F(a), the share of a model's rewards that come within an age a of their trial. Times are in
 * milliseconds.
 */
public final class Delays {
  /**
   * The first bin is for no delay, and the second ends here. Each further one ends a sixteenth of a
   * doubling later.
   */
  private static final double SHORTEST = 250;

  private static final int BINS_IN_A_DOUBLING = 16;
  private static final double BINS_BY_LOG = BINS_IN_A_DOUBLING / Math.log(2);
  private static final double[] ENDS =
      IntStream.range(0, 64 * BINS_IN_A_DOUBLING)
          .mapToDouble(bin -> bin == 0 ? 0 : SHORTEST * Math.exp((bin - 1) / BINS_BY_LOG))
          .toArray();

  /** An age is not known better than this, since topics are read in turns. */
  private static final double AGE_ERROR = 250;

  /** F at the end of each bin, and the standard error of its log. */
  private final double[] shares;

  private final double[] errors;

  private final long window;

  Delays(double[] shares, double[] errors, long window) {
    this.shares = shares;
    this.errors = errors;
    this.window = window;
  }

  static int binOf(double delay) {
    return delay <= 0
        ? 0
        : 1 + (int) Math.max(0, Math.ceil(BINS_BY_LOG * Math.log(delay / SHORTEST)));
  }

  static double endOf(int bin) {
    return ENDS[bin];
  }

  static double interpolate(double[] atEnds, double age) {
    int bin = binOf(age);
    if (bin == 0 || bin >= atEnds.length) {
      return atEnds[Math.min(bin, atEnds.length - 1)];
    }
    double along = Math.min(1, (age - ENDS[bin - 1]) / (ENDS[bin] - ENDS[bin - 1]));
    return atEnds[bin - 1] + along * (atEnds[bin] - atEnds[bin - 1]);
  }

  public double shareAt(double age) {
    return age >= window ? 1 : Math.min(1, interpolate(shares, age));
  }

  /**
   * Returns the standard error of the share at an age, relative to that share. It includes that of
   * the age and of the bins.
   */
  public double errorAt(double age) {
    double share = shareAt(age);
    double binWidth = age / BINS_BY_LOG;
    double fromBins = Math.abs(shareAt(age + binWidth) + shareAt(age - binWidth) - 2 * share) / 4;
    double fromAge = (shareAt(age + AGE_ERROR) - shareAt(age - AGE_ERROR)) / 2;
    double counted = interpolate(errors, age);
    return Math.sqrt(
        counted * counted + (fromBins * fromBins + fromAge * fromAge) / (share * share));
  }

  /**
   * Returns an age by which at least this share of the rewards have come. It is the end of a bin,
   * or the window.
   */
  public long ageAt(double share) {
    int bin = 0;
    while (bin < shares.length && shares[bin] < Math.min(1, share)) {
      bin++;
    }
    return Math.min(window, (long) Math.ceil(ENDS[bin]));
  }

  /**
   * Returns true unless the two are so alike that the same trials are waiting, with much the same
   * shares.
   */
  boolean isFarFrom(Delays other) {
    return shares.length != other.shares.length
        || IntStream.range(0, shares.length)
            .anyMatch(bin -> Math.abs(shares[bin] - other.shares[bin]) > 0.05);
  }

  void write(Packer out) {
    out.numbers(bits(shares)).numbers(bits(errors)).number(window);
  }

  private static long[] bits(double[] values) {
    return DoubleStream.of(values)
        .mapToLong(value -> Float.floatToIntBits((float) value))
        .toArray();
  }

  private static double[] values(long[] bits) {
    return LongStream.of(bits).mapToDouble(each -> Float.intBitsToFloat((int) each)).toArray();
  }

  static Delays read(Unpacker in) {
    return new Delays(values(in.numbers()), values(in.numbers()), in.number());
  }
}
