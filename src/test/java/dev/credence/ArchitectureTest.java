package dev.credence;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** Each package may use only those before it. */
  private static final List<String> ORDER =
      List.of(
          "probability",
          "posterior",
          "message",
          "internal.model",
          "internal.storage",
          "internal.progress",
          "internal.output",
          "internal.timeline",
          "internal.learning",
          "internal.evidence",
          "internal.ingest",
          "internal.attribution",
          "internal.pooling",
          "internal.decision",
          "internal.publish",
          "internal.state",
          "internal.fields",
          "internal.schema",
          "internal.spelling",
          "internal.input",
          "internal.file",
          "internal.settings",
          "config",
          "kafka",
          "internal.client",
          "internal.cluster",
          "internal.pacing",
          "internal.stores",
          "internal.reading",
          "internal.topology",
          "streams",
          "internal.group",
          "internal.dashboard",
          "internal.notify",
          "internal.http",
          "internal.broker",
          "internal.app",
          "internal.terminal",
          "internal.options",
          "internal.cli");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.credence");

  private static String[] packages(String from, String to) {
    return ORDER.subList(ORDER.indexOf(from), ORDER.indexOf(to) + 1).stream()
        .map(name -> "dev.credence." + name)
        .toArray(String[]::new);
  }

  private static List<Class<?>> api() {
    return CLASSES.stream()
        .filter(type -> !type.getPackageName().contains(".internal."))
        .<Class<?>>map(JavaClass::reflect)
        .filter(type -> Modifier.isPublic(type.getModifiers()))
        .toList();
  }

  @Test
  void eachPackageUsesOnlyThoseBeforeIt() {
    noClasses()
        .should()
        .resideOutsideOfPackages(packages("probability", "internal.cli"))
        .check(CLASSES);
    for (int i = 0; i + 1 < ORDER.size(); i++) {
      noClasses()
          .that()
          .resideInAPackage("dev.credence." + ORDER.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(ORDER.get(i + 1), "internal.cli"))
          .check(CLASSES);
    }
  }

  @Test
  void noPublicSignatureShowsAnInternalType() {
    List<String> signatures = new ArrayList<>();
    for (Class<?> type : api()) {
      signatures.add(
          type.toGenericString()
              + type.getGenericSuperclass()
              + List.of(type.getGenericInterfaces()));
      Stream.of(type.getMethods(), type.getConstructors())
          .flatMap(Stream::of)
          .map(Executable::toGenericString)
          .forEach(signatures::add);
      Stream.of(type.getFields())
          .map(java.lang.reflect.Field::toGenericString)
          .forEach(signatures::add);
    }
    assertThat(signatures)
        .anyMatch(signature -> signature.contains("Credence.addTo"))
        .noneMatch(signature -> signature.contains("dev.credence.internal"));
  }

  @Test
  void theEntryPointsPackagesHaveNothingElsePublic() {
    assertThat(api())
        .filteredOn(type -> type.getPackageName().matches(".*\\.(config|kafka|streams)"))
        .extracting(Class::getSimpleName)
        .containsExactlyInAnyOrder(
            "Settings",
            "SettingsBuilder",
            "ModelBuilder",
            "CredenceSerdes",
            "Credence",
            "Posteriors");
  }

  @Test
  void theComputationHasNoKafkaJsonFilesOrClock() {
    noClasses()
        .that()
        .resideInAnyPackage(packages("probability", "internal.state"))
        .and()
        .resideOutsideOfPackages(packages("internal.progress", "internal.output"))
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
        .resideInAnyPackage(packages("probability", "streams"))
        .and()
        .resideOutsideOfPackage("dev.credence.internal.file")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.credence.internal.file",
            "kafka..",
            "io.javalin..",
            "io.micrometer..",
            "picocli..",
            "de.siegmar..",
            "org.apache.commons.io..")
        .check(CLASSES);
  }
}
