package dev.credence.internal.broker;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** The disk under the data folder. */
public final class Disk {
  private static final int PROBE_BYTES = 4096;

  private Disk() {}

  /**
   * Returns why no file can be written in a folder, if none can. A disk can be out of inodes as
   * well as of bytes, so this tries.
   */
  public static Optional<String> problemOf(Path folder) {
    Path probe = folder.resolve("disk-probe");
    try {
      Files.write(
          probe,
          new byte[PROBE_BYTES],
          StandardOpenOption.CREATE,
          StandardOpenOption.DELETE_ON_CLOSE);
      return Optional.empty();
    } catch (IOException e) {
      String cause =
          e instanceof FileSystemException refusal
              ? requireNonNullElse(refusal.getReason(), "permission denied")
              : e.getMessage();
      return Optional.of(
          "cannot write in "
              + folder
              + " ("
              + cause
              + "); make room on that disk or mend it, and start again");
    }
  }

  /**
   * Makes the compression libraries unpack themselves in a folder of their own, since the system's
   * temporary one may be read-only.
   */
  public static void unpackLibrariesInto(Path folder) throws IOException {
    // Each kill leaves a copy behind.
    PathUtils.cleanDirectory(Files.createDirectories(folder));
    Stream.of("ZstdTempFolder", "org.xerial.snappy.tempdir")
        .forEach(name -> System.setProperty(name, folder.toString()));
  }
}
