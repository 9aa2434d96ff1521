package dev.credence.posterior;

/** A stretch of the auto grid, narrow enough for Simpson's rule on its three points. */
record Cell(Curve.Point from, Curve.Point middle, Curve.Point to) {
  /** How far the log density may bend away from a straight line within a cell at the peak. */
  private static final double BEND = 0.003;

  /** How much the log density may change across a cell at the peak. */
  private static final double RISE = 0.6;

  /** The cell that starts at a point and runs a signed width from it. */
  static Cell of(Curve density, Curve.Point start, double width) {
    Curve.Point middle = density.at(start.offset() + width / 2);
    Curve.Point end = density.at(start.offset() + width);
    return width > 0 ? new Cell(start, middle, end) : new Cell(end, middle, start);
  }

  /** Returns the factor by which this cell could be widened. The tails may be coarser. */
  double slack() {
    double depth = Math.max(0, -Math.max(from.logHeight(), to.logHeight()));
    double bend = Math.abs(middle.logHeight() - (from.logHeight() + to.logHeight()) / 2);
    return Math.min(
        Math.sqrt(BEND * (1 + depth / 4) / bend), (RISE + depth / 8) / Math.abs(rise()));
  }

  /**
   * Returns the factor by which this cell could be widened, if all that matters is that it holds
   * less than some area.
   */
  double slackUnder(double area) {
    double width = to.offset() - from.offset();
    return Math.min(1, area / Math.max(middle.height(), Math.max(from.height(), to.height())))
        / width;
  }

  double rise() {
    return to.logHeight() - from.logHeight();
  }

  double mass() {
    return weight() * (to.offset() - from.offset());
  }

  double meanRate() {
    return average(from.rate(), middle.rate(), to.rate());
  }

  double meanSquareFrom(double rate) {
    return average(
        square(from.rate() - rate), square(middle.rate() - rate), square(to.rate() - rate));
  }

  private double average(double atFrom, double atMiddle, double atTo) {
    return (from.height() * atFrom + 4 * middle.height() * atMiddle + to.height() * atTo)
        / weight();
  }

  private double weight() {
    return from.height() + 4 * middle.height() + to.height();
  }

  private static double square(double x) {
    return x * x;
  }
}
