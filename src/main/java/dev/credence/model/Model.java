package dev.credence.model;

import dev.credence.posterior.Grid;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The treatment of the keys that match a pattern.
 *
 * @param onUpdate whether each publication of the weights also draws a decision
 * @param fingerprint changes whenever a setting that shows in the output does
 */
public record Model(
    String name,
    KeyPattern pattern,
    Grid grid,
    Memory memory,
    @Nullable Duration expireAfter,
    double credibleMass,
    List<Level> levels,
    List<AlertRule> alerts,
    Policy policy,
    boolean onUpdate,
    long fingerprint) {}
