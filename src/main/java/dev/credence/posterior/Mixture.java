package dev.credence.posterior;

import java.util.List;

/**
 * A weighted sum of densities. The logs are taken once for each place, and all the densities use
 * them. Not thread-safe.
 */
final class Mixture implements Curve {
  /** A part that lies this far under another at some place adds next to nothing there. */
  private static final double UNSEEN_DEPTH = 12;

  /**
   * Light parts make long shoulders and valleys. Cells there may be rough, as each one makes a
   * snapshot longer.
   */
  private static final double ROUGH_SHARE = 5e-4;

  private final Density[] parts;
  private final double[] logHeights;
  private final double[] spreads;
  private final Density tallest;
  private final double[] peaks;

  /**
   * What each part's log height gains from its weight, and from being measured at the tallest one's
   * peak.
   */
  private final double[] shifts;

  private final double floor;
  private final double roughArea;

  Mixture(List<Density> parts, double[] weights) {
    this.parts = parts.toArray(Density[]::new);
    logHeights = new double[weights.length];
    spreads = parts.stream().mapToDouble(Density::spread).toArray();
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
    roughArea = ROUGH_SHARE * Math.exp(-heights[top]);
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
    double highest = least;
    for (int i = 0; i < shifts.length; i++) {
      logHeights[i] = shifts[i] + parts[i].logHeight(logs);
      highest = Math.max(highest, logHeights[i]);
    }
    double height = highest == least ? Math.exp(least) : 0;
    for (double logHeight : logHeights) {
      height += logHeight > highest - UNSEEN_DEPTH ? Math.exp(logHeight) : 0;
    }
    return new Point(offset, tallest.rate(logs), Math.log(height), height);
  }

  @Override
  public double floor() {
    return floor;
  }

  @Override
  public double roughArea() {
    return roughArea;
  }

  @Override
  public double roomAt(double offset, int direction) {
    double room = Double.POSITIVE_INFINITY;
    for (int i = 0; i < peaks.length; i++) {
      double ahead = direction * (peaks[i] - offset);
      if (ahead > 0) {
        room = Math.min(room, Math.max(ahead, spreads[i] / 2));
      }
    }
    return room;
  }
}
