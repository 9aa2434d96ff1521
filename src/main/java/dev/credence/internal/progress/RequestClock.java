package dev.credence.internal.progress;

import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * The clock by which requests wait for earlier input. It counts this process's milliseconds, so
 * neither a step of the wall clock nor another machine's can let a request through early.
 */
public final class RequestClock {
  private static final long STARTED = System.nanoTime();
  private static final long PROCESS = UUID.randomUUID().getLeastSignificantBits();

  private RequestClock() {}

  /** Returns the time, which is never under 1. */
  public static long now() {
    return 1 + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - STARTED);
  }

  /** Returns a time in a form that can cross the shuffle. */
  public static byte[] stamp(long time) {
    return ByteBuffer.allocate(2 * Long.BYTES).putLong(PROCESS).putLong(time).array();
  }

  /**
   * Returns a time no earlier than a stamp's. For another process's stamp, only the present is sure
   * to be.
   */
  public static long noEarlierThan(byte[] stamp) {
    ByteBuffer fields = ByteBuffer.wrap(stamp);
    return fields.getLong() == PROCESS ? fields.getLong() : now();
  }
}
