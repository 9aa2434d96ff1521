package dev.credence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.SourceCodeAnalysis;
import org.junit.jupiter.api.Test;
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

  /** A line that ends in "// → text" must have a value that prints as that text. */
  @ParameterizedTest
  @ValueSource(strings = {"docs/probability.md", "docs/java.md"})
  void javaExamplesCompileAndGiveWhatTheySay(String page) throws IOException {
    String code =
        "void check(Object value, String said) { if (!said.equals(String.valueOf(value))) throw new AssertionError(value); }\n"
            + RESULT
                .matcher(String.join("", blocks(Path.of(page), "java")))
                .replaceAll("check($1, \"$2\");");
    assertThat(code).contains("import dev.credence");
    try (JShell shell = JShell.builder().executionEngine("local").build()) {
      shell.addToClasspath(System.getProperty("java.class.path"));
      while (!code.isBlank()) {
        SourceCodeAnalysis.CompletionInfo next = shell.sourceCodeAnalysis().analyzeCompletion(code);
        for (SnippetEvent event : shell.eval(next.source())) {
          assertThat(event.status()).as(next.source()).isEqualTo(Snippet.Status.VALID);
          assertThat((Throwable) event.exception()).as(next.source()).isNull();
        }
        code = next.remaining();
      }
    }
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
        Stream.of("KAFKA_SERVERS", "KAFKA_USER", "KAFKA_PASSWORD", "CREDENCE_TOKEN", "POD_IP")
            .collect(Collectors.toMap(name -> name, name -> "x"));
    assertThat(examples).isNotEmpty().allSatisfy(yaml -> Settings.parse(yaml, environment));
  }
}
