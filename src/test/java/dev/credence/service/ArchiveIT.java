package dev.credence.service;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.broker.Ports;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive that {@code mvn package} makes, unpacked outside the checkout. */
class ArchiveIT {
  @TempDir private static Path installs;

  private static Path home() {
    return installs.resolve("an install");
  }

  @BeforeAll
  static void unpack() throws Exception {
    Files.createDirectories(home());
    assertThat(
            new ProcessBuilder(
                    "tar",
                    "-xzf",
                    System.getProperty("credence.archive"),
                    "--strip-components=1",
                    "-C",
                    home().toString())
                .start()
                .waitFor())
        .isZero();
  }

  @Test
  void theDemoFindsAWinnerFiresAnAlertAndLeavesNothingBehind(@TempDir Path folder) {
    List<Path> before = demoFolders();
    try (Child demo = Child.installed(home(), folder, "demo", "--http-port=0").awaitRunning()) {
      Bed.eventually(
          () -> assertThat(demo.output()).contains("free-shipping is the winner", "is firing"));
      assertThat(demoFolders()).hasSize(before.size() + 1);
      demo.stop();
      assertThat(demo.output()).doesNotContain("Exception", "WARNING");
      assertThat(demoFolders()).hasSameElementsAs(before);
    }
  }

  private static List<Path> demoFolders() {
    return Stream.of(
            requireNonNull(
                FileUtils.getTempDirectory()
                    .listFiles((parent, name) -> name.startsWith("credence-demo"))))
        .map(File::toPath)
        .toList();
  }

  @Test
  void aLoginModuleIsFoundInThePluginsFolderAndItsAbsenceIsNamed(@TempDir Path folder)
      throws IOException {
    Files.writeString(
        folder.resolve("login.yaml"),
        "kafka: {security.protocol: SASL_PLAINTEXT, sasl.mechanism: PLAIN, sasl.jaas.config: '%s required password=\"hunter2\";'}"
            .formatted(Login.class.getName()));
    String[] check = {
      "check",
      "--cluster",
      "--config=login.yaml",
      "--bootstrap-servers=127.0.0.1:" + Ports.orAnyFree(0)
    };
    try (Child without = Child.installed(home(), folder, check)) {
      assertThat(without.awaitExit(Duration.ofSeconds(30))).isOne();
      assertThat(without.output())
          .contains(Login.class.getName(), "plugins folder")
          .doesNotContain("hunter2");
    }

    String entry = Login.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream jar =
        new JarOutputStream(Files.newOutputStream(home().resolve("plugins/login.jar")))) {
      jar.putNextEntry(new JarEntry(entry));
      Files.copy(Path.of("target/test-classes", entry), jar);
    }
    try (Child with = Child.installed(home(), folder, check)) {
      Bed.eventually(() -> assertThat(with.output()).contains("The plug-in logs in"));
    }
  }

  @Test
  void itHasTheExamples(@TempDir Path folder) {
    try (Child analyze =
        Child.installed(
            home(), folder, "analyze", home().resolve("config/banners.jsonl").toString())) {
      assertThat(analyze.awaitExit(Duration.ofSeconds(30))).isZero();
      assertThat(analyze.output()).contains("86.3%");
    }
  }

  /** A login module that Credence's own jar does not have. */
  public static final class Login extends PlainLoginModule {
    @Override
    public boolean login() {
      System.out.println("The plug-in logs in");
      return true;
    }
  }
}
