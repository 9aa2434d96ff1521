package dev.credence.internal.broker;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.stream.IntStream;

/** Ports on the loopback address. */
public final class Ports {
  private Ports() {}

  /** Returns true if nothing listens on a port, and this process may. */
  public static boolean isFree(int port) {
    return bind(port) > 0;
  }

  /** Returns the port itself or, for 0, one that is free now. */
  public static int orAnyFree(int port) {
    return port != 0 ? port : bind(0);
  }

  private static int bind(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException | IllegalArgumentException unusable) {
      return -1;
    }
  }

  /** Returns a free port other than those that have been chosen but are not yet listened on. */
  static int anyFreeBut(Integer... chosen) {
    return IntStream.generate(() -> orAnyFree(0))
        .filter(port -> !List.of(chosen).contains(port))
        .findFirst()
        .orElseThrow();
  }
}
