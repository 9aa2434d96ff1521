package dev.credence.posterior;

/** A posterior on a fixed grid: the rate is exactly one of the points. */
final class PointPosterior extends Posterior {
  /** Keeps rounding from moving a quantile to the next point when a sum lands right on it. */
  static final double SLACK = 1e-12;

  PointPosterior(double[] support, double[] probs) {
    super(support, probs);
  }

  @Override
  public double sd() {
    double variance = 0;
    for (int i = 0; i < probs.length; i++) {
      variance += probs[i] * (support[i] - mean()) * (support[i] - mean());
    }
    return Math.sqrt(variance);
  }

  @Override
  public double quantile(double probability) {
    checkProbability("probability", probability);
    int point = 0;
    double reached = probs[0];
    while (reached < probability - SLACK && point + 1 < probs.length) {
      reached += probs[++point];
    }
    return support[point];
  }

  @Override
  public double atMost(double limit) {
    return below(Math.nextUp(limit));
  }

  @Override
  public double below(double limit) {
    double sum = 0;
    for (int i = 0; i < probs.length && support[i] < limit; i++) {
      sum += probs[i];
    }
    return Math.min(1, sum);
  }
}
