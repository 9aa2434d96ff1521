package dev.credence.internal.topology;

import dev.credence.internal.publish.RankIndex;
import dev.credence.internal.state.Shard;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.InterruptException;

/** A shard that its own task works on, and that the instance's other threads may ask in between. */
final class SharedShard {
  /** This outlasts a turn at publishing. A shard that is busy for longer is not waited for. */
  private static final Duration PATIENCE = Duration.ofMillis(50);

  private final Shard shard;
  private final Lock lock = new ReentrantLock(true);
  private boolean isClosed;

  SharedShard(Shard shard) {
    this.shard = shard;
  }

  /** The index has a lock of its own. */
  RankIndex ranking() {
    return shard.ranking();
  }

  /** Runs some work of the shard's own task. */
  void own(Runnable work) {
    lock.lock();
    try {
      work.run();
    } finally {
      lock.unlock();
    }
  }

  /**
   * Lets another task ask the shard, unless it is busy or closed. The task must write nothing to
   * it.
   */
  void visit(Consumer<Shard> visitor) {
    try {
      if (!lock.tryLock(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
    try {
      if (!isClosed) {
        visitor.accept(shard);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Call this before the shard's stores are closed. */
  void close() {
    own(() -> isClosed = true);
  }
}
