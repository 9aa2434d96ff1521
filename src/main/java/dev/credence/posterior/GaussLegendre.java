package dev.credence.posterior;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Quadrature on [0, 1]: n nodes integrate a polynomial of degree 2n − 1 exactly. */
final class GaussLegendre {
  record Node(double t, double weight) {}

  private static final Map<Integer, List<Node>> RULES = new ConcurrentHashMap<>();

  private GaussLegendre() {}

  static List<Node> rule(int nodes) {
    return RULES.computeIfAbsent(
        nodes, n -> IntStream.range(0, n).mapToObj(i -> node(i, n)).toList());
  }

  /** Finds a root of the Legendre polynomial of degree n by Newton's method. */
  private static Node node(int index, int n) {
    double x = Math.cos(Math.PI * (index + 0.75) / (n + 0.5));
    double slope = 1;
    for (int round = 0; round < 8; round++) {
      double value = x;
      double previous = 1;
      for (int degree = 2; degree <= n; degree++) {
        double next = ((2 * degree - 1) * x * value - (degree - 1) * previous) / degree;
        previous = value;
        value = next;
      }
      slope = n * (x * value - previous) / (x * x - 1);
      x -= value / slope;
    }
    return new Node((1 + x) / 2, 1 / ((1 - x * x) * slope * slope));
  }
}
