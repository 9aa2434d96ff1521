package dev.credence.posterior;

import dev.credence.probability.Discrete;
import java.util.Collections;
import java.util.List;

/** What is believed about a rate before any evidence. */
public sealed interface Prior {
  /** Every point of a fixed grid, or every rate, is as likely as any other. */
  record Uniform() implements Prior {}

  /** One weight for each point of a fixed grid. */
  record Weighted(Discrete weights) implements Prior {}

  /** One of several Beta distributions, each with a weight. The weights need not sum to 1. */
  record Mixed(List<Beta> parts, List<Double> weights) implements Prior {
    /** Refuses a part with no positive weight. */
    public Mixed {
      parts = List.copyOf(parts);
      weights = List.copyOf(weights);
      if (parts.isEmpty()
          || parts.size() != weights.size()
          || !weights.stream().allMatch(weight -> weight > 0 && Double.isFinite(weight))) {
        throw new IllegalArgumentException(
            "a mixed prior needs parts, and a positive weight for each, but has %d parts and the weights %s"
                .formatted(parts.size(), weights));
      }
    }

    static Mixed of(Beta only) {
      return new Mixed(List.of(only), List.of(1.0));
    }

    Beta heaviest() {
      return parts.get(weights.indexOf(Collections.max(weights)));
    }
  }

  /** The Beta distribution: as if {@code a} successes and {@code b} failures had been seen. */
  record Beta(double a, double b) implements Prior {
    /** Refuses parameters outside the range in which the accuracy is tested. */
    public Beta {
      if (!(Math.min(a, b) >= 1e-6 && Math.max(a, b) <= 1e12)) {
        throw new IllegalArgumentException(
            "both parameters of a Beta prior must be from 1e-6 to 1e12, but they are %s and %s"
                .formatted(a, b));
      }
    }
  }
}
