package dev.credence.internal.app;

import dev.credence.internal.broker.FolderLock;
import dev.credence.internal.cluster.ClusterProblem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.rocksdb.NativeLibraryLoader;

/**
 * An instance's local copy of the state. It is only a cache: the changelog topics can rebuild it.
 */
final class StateFolder implements AutoCloseable {
  private final FolderLock lock;
  private final Path root;

  /** Locks the state in a data folder, or throws {@link ClusterProblem}. */
  StateFolder(Path dataDir) {
    lock = FolderLock.acquire(dataDir, "state");
    root = dataDir.resolve("state").toAbsolutePath();
  }

  /** Keeps the stores only if they are a copy of this state, and were left in good order. */
  void open(String stateId) throws IOException {
    Path owner = root.resolve("state-id");
    if (!Files.exists(owner) || !Files.readString(owner).equals(stateId) || Files.exists(doubt())) {
      clear();
      Files.createDirectories(root);
      Files.writeString(owner, stateId);
    }
    // RocksDB unpacks its native library here, because in the system's temporary folder each
    // kill would leave a copy behind.
    NativeLibraryLoader.getInstance().loadLibrary(root.toString());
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
  void setInDoubt(boolean inDoubt) throws IOException {
    if (inDoubt) {
      Files.writeString(doubt(), "", StandardOpenOption.CREATE, StandardOpenOption.SYNC);
    } else {
      Files.deleteIfExists(doubt());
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

  private Path doubt() {
    return root.resolve("in-doubt");
  }

  @Override
  public void close() {
    lock.close();
  }
}
