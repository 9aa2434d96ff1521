package dev.credence.message;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one key: a snapshot for each arm, and its choices, goal and winner as in
 * {@link Weights}.
 */
public record KeyPosteriors(
    String key,
    List<Snapshot> snapshots,
    List<Choice> choices,
    @Nullable String goal,
    @Nullable String winner) {}
