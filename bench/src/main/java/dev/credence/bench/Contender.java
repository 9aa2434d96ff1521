package dev.credence.bench;

import java.util.Locale;

enum Contender {
  CREDENCE,
  /** Credence, while 200 requests a second arrive. */
  CREDENCE_ASKED,
  /** The same with {@code requests: {wait: false}}. */
  CREDENCE_NO_WAIT,
  /** Credence as a library, in an application that parses as the peers do. */
  LIBRARY,
  /** Flink, with each event crossing its shuffle. */
  FLINK_PLAIN,
  /** Flink, summing before its shuffle. */
  FLINK_SUMMING,
  STREAMS_DSL,
  /** A consumer that parses nothing. */
  LIMIT;

  /** This name stands for both of Flink's jobs, and in the results for the better of them. */
  static final String FLINK = "flink";

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  boolean isFlink() {
    return this == FLINK_PLAIN || this == FLINK_SUMMING;
  }
}
