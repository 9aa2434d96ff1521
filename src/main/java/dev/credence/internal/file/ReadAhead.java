package dev.credence.internal.file;

import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a producer of items on another thread, and hands them to the caller's thread in chunks. */
final class ReadAhead<T> {
  /** What is in flight survives each collection, and should stay in the CPU's cache. */
  private static final int CHUNK = 1024;

  private final BlockingQueue<List<T>> chunks = new ArrayBlockingQueue<>(4);
  private List<T> filling = new ArrayList<>(CHUNK);
  private volatile @Nullable Throwable failure;

  private ReadAhead() {}

  /** What the producer throws is thrown here, after the items that came before it. */
  static <T> void run(Consumer<Consumer<T>> producer, Consumer<T> consumer)
      throws InterruptedIOException {
    ReadAhead<T> ahead = new ReadAhead<>();
    Thread thread = new Thread(() -> ahead.produce(producer), "credence-read-ahead");
    // A producer that is stuck on a pipe must not keep the process alive.
    thread.setDaemon(true);
    thread.start();
    try {
      List<T> chunk;
      do {
        chunk = ahead.chunks.take();
        chunk.forEach(consumer);
      } while (chunk.size() == CHUNK);
    } catch (InterruptedException e) {
      throw new InterruptedIOException("reading was interrupted");
    } finally {
      thread.interrupt();
    }
    if (ahead.failure != null) {
      throw ahead.failure instanceof RuntimeException known
          ? known
          : new IllegalStateException(ahead.failure);
    }
  }

  private void produce(Consumer<Consumer<T>> producer) {
    try {
      producer.accept(this::add);
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    handOver();
  }

  private void add(T item) {
    filling.add(item);
    if (filling.size() == CHUNK && !handOver()) {
      throw new CancellationException();
    }
  }

  /** Returns false if the consumer has gone. */
  private boolean handOver() {
    try {
      chunks.put(filling);
      filling = new ArrayList<>(CHUNK);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
