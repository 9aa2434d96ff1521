package dev.credence.internal.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Packs the dashboard and a file's figures into one page, which asks for nothing else. */
public final class ReportPage {
  private static final Pattern ASSET = Pattern.compile("\"assets/([\\w.-]+)\"");
  private static final Pattern IMPORT = Pattern.compile("from \"\\./([\\w.-]+)\"");

  private ReportPage() {}

  /** Takes what {@link ReportData} gives. */
  public static String html(String data) {
    ObjectNode map = JsonNodeFactory.instance.objectNode();
    addImports("main.js", map.putObject("imports"));
    String additions =
        """
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src data: 'sha256-%s'; style-src data:; img-src data:">
        <script type="importmap">%s</script>
        <script type="application/json" id="report">%s</script>
        """
            .formatted(sha256(map.toString()), map, data.replace("<", "\\u003c"));
    return ASSET
        .matcher(file(DashboardFiles.PAGE).text())
        .replaceAll(asset -> '"' + dataUrl(asset.group(1)) + '"')
        .replace("<title>", additions + "<title>");
  }

  /**
   * Adds every module that one imports. The only difference from the dashboard is where the answers
   * come from.
   */
  private static void addImports(String module, ObjectNode imports) {
    for (MatchResult found : IMPORT.matcher(file(module).text()).results().toList()) {
      String name = found.group(1);
      if (!imports.has(name)) {
        String source = name.equals("api.js") ? "report-api.js" : name;
        imports.put(name, dataUrl(source));
        addImports(source, imports);
      }
    }
  }

  /**
   * A module in a data: address has no folder, so it imports the others by their names in the
   * import map.
   */
  private static String dataUrl(String name) {
    DashboardFiles.Asset file = file(name);
    String text = IMPORT.matcher(file.text()).replaceAll("from \"$1\"");
    return "data:"
        + file.type()
        + ";base64,"
        + Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private static DashboardFiles.Asset file(String name) {
    return DashboardFiles.named(name).orElseThrow();
  }

  private static String sha256(String text) {
    try {
      return Base64.getEncoder()
          .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every Java has SHA-256", e);
    }
  }
}
