package dev.credence.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.settings.Configuration;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.security.MessageDigest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decides who may call. With a token, whoever has it. With none the server is on loopback, where
 * the danger is a page in the user's browser: it can send requests there, and can point a name of
 * its own at 127.0.0.1 to read the replies. The Origin and Host headers give both away.
 */
final class AccessCheck {
  private static final Pattern PORT = Pattern.compile(":\\d+$");

  /** These hold no data, and the dashboard has to load before it can ask for the token. */
  private static final Pattern OPEN_PATHS =
      Pattern.compile("/|/health/(live|ready)|/assets/[\\w.-]+");

  private final byte @Nullable [] token;

  AccessCheck(Configuration.Http http) {
    token = http.token() == null ? null : http.token().getBytes(UTF_8);
  }

  void check(Context context) {
    context.header("X-Content-Type-Options", "nosniff").header("Cache-Control", "no-store");
    if (token == null) {
      checkSameMachine(context);
    } else if (!OPEN_PATHS.matcher(context.path()).matches()
        && !MessageDigest.isEqual(bearerToken(context), token)) {
      throw new Problem(
          HttpStatus.UNAUTHORIZED, "send http.token in the header Authorization: Bearer <token>");
    }
  }

  private static byte[] bearerToken(Context context) {
    String header = requireNonNullElse(context.header("Authorization"), "");
    String scheme = "Bearer ";
    return header.regionMatches(true, 0, scheme, 0, scheme.length())
        ? header.substring(scheme.length()).getBytes(UTF_8)
        : new byte[0];
  }

  private static void checkSameMachine(Context context) {
    String host = requireNonNullElse(context.header("Host"), "");
    if (!Configuration.Http.isLoopback(PORT.matcher(host).replaceFirst(""))) {
      throw new Problem(
          HttpStatus.FORBIDDEN, "with no http.token, only localhost and 127.0.0.1 are served");
    }
    String origin = context.header("Origin");
    String site = requireNonNullElse(context.header("Sec-Fetch-Site"), "none");
    boolean foreign =
        !site.equals("none") && !site.equals("same-origin") && !context.path().equals("/");
    if (foreign || (origin != null && !origin.equalsIgnoreCase("http://" + host))) {
      throw new Problem(HttpStatus.FORBIDDEN, "other web pages may not call this API");
    }
  }
}
