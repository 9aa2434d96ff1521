package dev.credence.posterior;

/**
 * A density over log-odds, as the auto grid walks it. Offsets count from a peak, whose height is
 * about 1.
 */
interface Curve {
  /** The walk ends where the log density has dropped this far; about 1e-7 of the mass is left. */
  double DEPTH = 15;

  /** A place at some offset in log-odds from the peak. */
  record Point(double offset, double rate, double logHeight, double height) {}

  Point at(double offset);

  /** Returns the log height under which a tail may be left out. */
  double floor();

  /** Returns the area under which a cell need not follow the shape. */
  double roughArea();

  /**
   * Returns how wide a cell from here may be, so that it hides no other peak. With none ahead, that
   * is infinite.
   */
  double roomAt(double offset, int direction);
}
