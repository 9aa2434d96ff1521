package dev.credence.internal.model;

import dev.credence.posterior.Posterior;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A named range of rates, from above the level before it up to and including {@code upTo}. */
public record Level(String name, double upTo) {
  /** Projects a posterior on ascending levels. */
  public static Map<String, Double> project(Posterior posterior, List<Level> levels) {
    Map<String, Double> projection = new LinkedHashMap<>();
    double before = 0;
    for (Level level : levels) {
      double reached = level.upTo >= 1 ? 1 : Math.max(before, posterior.atMost(level.upTo));
      projection.put(level.name, reached - before);
      before = reached;
    }
    return Collections.unmodifiableMap(projection);
  }
}
