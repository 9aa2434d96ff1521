package dev.credence.message;

import java.util.List;

/** All that is known of one key: a snapshot for each arm, and its choices if it has any. */
public record KeyPosteriors(String key, List<Snapshot> snapshots, List<Choice> choices) {}
