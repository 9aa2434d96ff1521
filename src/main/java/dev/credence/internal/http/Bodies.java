package dev.credence.internal.http;

import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.IOUtils;

/**
 * Reads requests' bodies, and bounds what they can take between them. A body that is slow to come
 * holds one of the server's threads, and one that is being handled takes about 15 times its size on
 * the heap.
 */
final class Bodies {
  static final int MOST_BYTES = 4_000_000;

  /** The server has 250 threads, and the rest stay free for queries and health checks. */
  private static final int MOST_AWAITED = 100;

  /** A body's first chunk needs no room, so that large bodies never crowd out small ones. */
  private static final int CHUNK_BYTES = 8192;

  /** Handles one body. */
  interface BodyHandler {
    void handle(byte[] body, Context context) throws IOException;
  }

  private final Semaphore awaited = new Semaphore(MOST_AWAITED);
  private final Semaphore room =
      new Semaphore(
          (int)
              Math.min(
                  Integer.MAX_VALUE, Math.max(MOST_BYTES, Runtime.getRuntime().maxMemory() / 64)));

  /** Returns a route's handler, which answers 413 or 503 for a body that cannot be taken. */
  Handler to(BodyHandler handler) {
    return context -> {
      try (Upload upload = new Upload()) {
        handler.handle(upload.read(context), context);
      }
    };
  }

  /** One body, with the room that it holds until it has been handled. */
  private final class Upload implements AutoCloseable {
    private int held;

    byte[] read(Context context) throws IOException {
      long stated = context.req().getContentLengthLong();
      if (stated > MOST_BYTES) {
        throw tooLarge();
      }
      InputStream in = context.bodyInputStream();
      boolean mustWait = stated < 0 || in.available() < stated;
      if (mustWait && !awaited.tryAcquire()) {
        throw Problem.unavailable("too many uploads are under way");
      }
      try {
        return readChunks(in);
      } finally {
        awaited.release(mustWait ? 1 : 0);
      }
    }

    private byte[] readChunks(InputStream in) throws IOException {
      ByteArrayOutputStream body = new ByteArrayOutputStream();
      for (byte[] chunk = in.readNBytes(CHUNK_BYTES);
          chunk.length > 0;
          chunk = in.readNBytes(CHUNK_BYTES)) {
        if (body.size() + chunk.length > MOST_BYTES) {
          throw tooLarge();
        }
        int needed = body.size() == 0 ? 0 : chunk.length;
        if (!room.tryAcquire(needed)) {
          close();
          // A client that is cut off while it sends would see a broken connection, and not the
          // reply.
          IOUtils.skip(in, MOST_BYTES);
          throw Problem.unavailable("too many large bodies are being handled at once");
        }
        held += needed;
        body.writeBytes(chunk);
      }
      return body.toByteArray();
    }

    @Override
    public void close() {
      room.release(held);
      held = 0;
    }
  }

  private static Problem tooLarge() {
    return new Problem(
        HttpStatus.CONTENT_TOO_LARGE, "a body may have at most " + MOST_BYTES + " bytes");
  }
}
