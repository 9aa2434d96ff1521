package dev.credence.internal.broker;

import dev.credence.internal.client.ClusterProblem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Keeps a second process out of one part of the data folder. A killed process lets go of it. */
public final class FolderLock implements AutoCloseable {
  private final FileChannel channel;

  private FolderLock(FileChannel channel) {
    this.channel = channel;
  }

  /** Creates the folder if need be. Throws {@link ClusterProblem} if the part is in use. */
  public static FolderLock acquire(Path dataDir, String part) {
    try {
      Files.createDirectories(dataDir);
      FileChannel channel =
          FileChannel.open(
              dataDir.resolve(part + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (channel.tryLock() != null) {
        return new FolderLock(channel);
      }
      channel.close();
    } catch (IOException e) {
      throw new ClusterProblem("cannot use the data folder " + dataDir, e);
    }
    throw new ClusterProblem(
        "the data folder "
            + dataDir
            + " is in use by another Credence: stop that, or choose another with --data-dir");
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
