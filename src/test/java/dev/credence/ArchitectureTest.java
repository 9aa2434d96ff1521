package dev.credence;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> LAYERS =
      List.of(
          "probability",
          "posterior",
          "message",
          "model",
          "engine",
          "format",
          "config",
          "kafka",
          "streams",
          "http",
          "broker",
          "app",
          "cli");
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.credence");

  private static String[] layers(String from, String to) {
    return LAYERS.subList(LAYERS.indexOf(from), LAYERS.indexOf(to) + 1).stream()
        .map(name -> "dev.credence." + name)
        .toArray(String[]::new);
  }

  @Test
  void eachPackageUsesOnlyThoseBeforeIt() {
    noClasses().should().resideOutsideOfPackages(layers("probability", "cli")).check(CLASSES);
    for (int i = 0; i + 1 < LAYERS.size(); i++) {
      noClasses()
          .that()
          .resideInAPackage("dev.credence." + LAYERS.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(layers(LAYERS.get(i + 1), "cli"))
          .check(CLASSES);
    }
  }

  @Test
  void theEngineHasNoKafkaJsonFilesOrClock() {
    noClasses()
        .that()
        .resideInAnyPackage(layers("probability", "engine"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.kafka..", "com.fasterxml..", "java.nio.file..")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(CLASSES);
  }

  @Test
  void theLibraryNeedsNoneOfTheApplicationsDependencies() {
    noClasses()
        .that()
        .resideInAnyPackage(layers("probability", "streams"))
        .and()
        .haveNameNotMatching(".*\\.(Csv|EventFile).*")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "kafka..",
            "io.javalin..",
            "io.micrometer..",
            "picocli..",
            "de.siegmar..",
            "org.apache.commons.io..")
        .check(CLASSES);
  }
}
