package dev.credence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.settings.Configuration;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's examples really run. */
class DocsTest {
  private static final Pattern RESULT = Pattern.compile("(?m)^(.*); +// → (.*)$");

  private static List<String> blocks(Path page, String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(Files.readString(page))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  /**
   * A page's examples must compile as they stand, with their imports at the top of a class and the
   * rest in one method. A line that ends in "// → text" must have a value that prints as that text.
   */
  @ParameterizedTest
  @ValueSource(strings = {"docs/probability.md", "docs/java.md"})
  void javaExamplesCompileAndGiveWhatTheySay(String page, @TempDir Path folder) throws Exception {
    String examples = String.join("", blocks(Path.of(page), "java"));
    assertThat(examples).contains("import dev.credence").doesNotContain("internal");
    compile(examples, folder);
    compile(RESULT.matcher(examples).replaceAll("check($1, \"$2\");"), folder);
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      loader.loadClass("Examples").getMethod("run").invoke(null);
    }
  }

  private static void compile(String examples, Path folder) throws IOException {
    Map<Boolean, String> byIsImport =
        examples
            .lines()
            .collect(
                Collectors.partitioningBy(
                    line -> line.startsWith("import "), Collectors.joining("\n")));
    String source =
        """
        %s
        public class Examples {
          static void check(Object value, String said) {
            if (!said.equals(String.valueOf(value))) throw new AssertionError(value);
          }
          public static void run() {
        %s
          }
        }
        """
            .formatted(byIsImport.get(true), byIsImport.get(false));
    Path file = Files.writeString(folder.resolve("Examples.java"), source);
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, "-proc:none", "-encoding", "UTF-8", file.toString());
    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }

  @Test
  void everyYamlExampleIsValid() throws IOException {
    List<String> examples = new ArrayList<>();
    try (Stream<Path> docs = Files.list(Path.of("docs"));
        Stream<Path> config = Files.list(Path.of("config"))) {
      for (Path file : Stream.concat(docs, config).toList()) {
        if (file.toString().endsWith(".md")) {
          examples.addAll(blocks(file, "yaml"));
        } else if (file.toString().endsWith(".yaml")) {
          examples.add(Files.readString(file));
        }
      }
    }
    Map<String, String> environment =
        Stream.of(
                "KAFKA_SERVERS",
                "KAFKA_USER",
                "KAFKA_PASSWORD",
                "CREDENCE_TOKEN",
                "POD_IP",
                "REGISTRY_USER",
                "REGISTRY_PASSWORD")
            .collect(Collectors.toMap(name -> name, name -> "x"));
    assertThat(examples).isNotEmpty().allSatisfy(yaml -> Configuration.parse(yaml, environment));
  }
}
