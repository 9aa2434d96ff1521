package dev.credence.bench;

import java.util.Locale;

enum Contender {
  CREDENCE,
  FLINK,
  STREAMS_DSL,
  BARE_CONSUMER;

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
