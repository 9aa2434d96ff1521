package dev.credence.posterior;

import java.util.List;

/**
 * A weighted sum of densities. The logs are taken once for each place, and all the densities use
 * them.
 */
final class Mixture implements Curve {
  private final List<Density> parts;
  private final Density tallest;
  private final double[] peaks;

  /**
   * What each part's log height gains from its weight, and from being measured at the tallest one's
   * peak.
   */
  private final double[] shifts;

  private final double floor;

  Mixture(List<Density> parts, double[] weights) {
    this.parts = parts;
    double[] heights = new double[weights.length];
    int top = 0;
    for (int i = 0; i < heights.length; i++) {
      heights[i] = Math.log(weights[i]) - parts.get(i).logWidth();
      top = heights[i] > heights[top] ? i : top;
    }
    tallest = parts.get(top);
    peaks = new double[heights.length];
    shifts = new double[heights.length];
    double lowest = 0;
    for (int i = 0; i < heights.length; i++) {
      Density part = parts.get(i);
      peaks[i] = part.peak() - tallest.peak();
      shifts[i] = heights[i] - heights[top] - part.logHeight(tallest.logsAt(peaks[i]));
      // A light part need not be followed as far down its own tails.
      lowest = Math.min(lowest, heights[i] - heights[top] + part.floor() - Math.log(weights[i]));
    }
    floor = lowest;
  }

  /** Returns the log-odds from which offsets count. */
  double peak() {
    return tallest.peak();
  }

  @Override
  public Point at(double offset) {
    Density.Logs logs = tallest.logsAt(offset);
    // The valley between two peaks keeps some height, so that its cells have a mean.
    double least = floor - 2 * DEPTH;
    double height = Math.exp(least);
    for (int i = 0; i < shifts.length; i++) {
      double logHeight = shifts[i] + parts.get(i).logHeight(logs);
      height += logHeight > least ? Math.exp(logHeight) : 0;
    }
    return new Point(offset, tallest.rate(logs), Math.log(height), height);
  }

  @Override
  public double floor() {
    return floor;
  }

  @Override
  public double roomAt(double offset, int direction) {
    double room = Double.POSITIVE_INFINITY;
    for (int i = 0; i < peaks.length; i++) {
      double ahead = direction * (peaks[i] - offset);
      if (ahead > 0) {
        room = Math.min(room, Math.max(ahead, parts.get(i).spread() / 2));
      }
    }
    return room;
  }
}
