package dev.credence.internal.app;

import dev.credence.internal.broker.Disk;
import dev.credence.internal.broker.FolderLock;
import dev.credence.internal.client.ClusterProblem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IORunnable;
import org.apache.kafka.common.utils.Utils;
import org.rocksdb.NativeLibraryLoader;

/**
 * An instance's local copy of the state. It is only a cache: the changelog topics can rebuild it.
 */
final class StateFolder implements AutoCloseable {
  private final FolderLock lock;
  private final Path root;

  /**
   * A running instance allows at least this, so that a short outage of Kafka never makes it
   * rebuild.
   */
  private static final Duration LEAST_PATIENCE = Duration.ofHours(1);

  private Duration keepsFor = Duration.ZERO;
  private volatile Instant currentAt = Instant.now();

  /** Locks the state in a data folder, or throws {@link ClusterProblem}. */
  StateFolder(Path dataDir) {
    lock = FolderLock.acquire(dataDir, "state");
    root = dataDir.resolve("state").toAbsolutePath();
    use(() -> {
      Disk.unpackLibrariesInto(root.resolve("libraries"));
      // RocksDB unpacks its native library here, because in the system's temporary folder each
      // kill would leave a copy behind.
      NativeLibraryLoader.getInstance().loadLibrary(root.toString());
    });
  }

  /**
   * Keeps the stores only if they are a copy of this state, were left in good order, and are
   * recent. An older copy would never learn of the deletions that the changelogs have since
   * dropped, and a forgotten key would come back.
   */
  void open(String stateId, Duration tombstoneLifetime) {
    // The other half allows for copies that were lagging, and for clocks that differ.
    keepsFor = tombstoneLifetime.dividedBy(2);
    use(() -> {
      Instant noted =
          Files.exists(lastCurrent())
              ? Instant.ofEpochMilli(Long.parseLong("0" + Files.readString(lastCurrent()).strip()))
              : Instant.EPOCH;
      boolean recent = Duration.between(noted, Instant.now()).abs().compareTo(keepsFor) < 0;
      if (recent
          && Files.exists(owner())
          && Files.readString(owner()).equals(stateId)
          && !Files.exists(doubt())) {
        currentAt = noted;
      } else {
        clear();
        Files.writeString(owner(), stateId);
        noteCurrent();
      }
    });
  }

  /** Notes that the stores are keeping up with the changelogs. */
  void noteCurrent() {
    currentAt = Instant.now();
    use(() ->
        Files.move(
            Files.writeString(
                root.resolve("current-at.new"), String.valueOf(currentAt.toEpochMilli())),
            lastCurrent(),
            StandardCopyOption.ATOMIC_MOVE));
  }

  /**
   * Returns true if a running instance has been paused or cut off for so long that its stores must
   * be rebuilt.
   */
  boolean isOutdated() {
    return Duration.between(currentAt, Instant.now())
            .compareTo(Collections.max(List.of(keepsFor, LEAST_PATIENCE)))
        > 0;
  }

  /** Throws {@link ClusterProblem} if the disk is full, or has failed. */
  void checkWritable() {
    Disk.problemOf(root)
        .ifPresent(problem -> {
          throw new ClusterProblem(problem);
        });
  }

  private void clear() throws IOException {
    if (Files.exists(stores())) {
      // Streams' own record of the process id stays, so that old transactions are fenced at once.
      try (Stream<Path> tasks =
          Files.find(
              stores(),
              2,
              (path, file) ->
                  file.isDirectory() && path.getNameCount() == stores().getNameCount() + 2)) {
        for (Path task : tasks.toList()) {
          PathUtils.deleteDirectory(task);
        }
      }
    }
    Files.deleteIfExists(doubt());
  }

  /** While this is set, the next start rebuilds the stores. */
  synchronized void setInDoubt(boolean inDoubt) {
    // A file is renamed, since a full disk would refuse a new one.
    Path from = inDoubt ? owner() : doubt();
    if (Files.exists(from)) {
      use(() -> Utils.atomicMoveWithFallback(from, inDoubt ? doubt() : owner()));
    }
  }

  Path stores() {
    return root.resolve("stores");
  }

  String instanceId() {
    Path file = root.resolve("instance-id");
    try {
      if (!Files.exists(file) || Files.size(file) == 0) {
        Files.writeString(file, UUID.randomUUID().toString());
      }
      return Files.readString(file);
    } catch (IOException e) {
      throw new ClusterProblem("cannot use " + file, e);
    }
  }

  private void use(IORunnable work) {
    try {
      work.run();
    } catch (IOException e) {
      throw new ClusterProblem("cannot use the data folder " + root.getParent(), e);
    }
  }

  private Path owner() {
    return root.resolve("state-id");
  }

  private Path lastCurrent() {
    return root.resolve("current-at");
  }

  private Path doubt() {
    return root.resolve("in-doubt");
  }

  @Override
  public void close() {
    lock.close();
  }
}
