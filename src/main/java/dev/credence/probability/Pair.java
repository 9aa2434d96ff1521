package dev.credence.probability;

/** A value of a joint distribution. */
public record Pair<A, B>(A first, B second) {}
