package dev.credence.internal.topology;

import dev.credence.internal.schema.Registry;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What keeps an instance's inputs from counting, though nothing has failed. */
public record InputWarnings(Activity activity, @Nullable Registry registry) {
  public Optional<String> registryOutage() {
    return Optional.ofNullable(registry).flatMap(Registry::outage);
  }

  /** Returns each warning as a sentence. */
  public List<String> all() {
    return Stream.concat(
            registryOutage().stream(),
            activity.inputs().stream().flatMap(input -> input.warning().stream()))
        .map(text -> Character.toUpperCase(text.charAt(0)) + text.substring(1) + ".")
        .distinct()
        .toList();
  }
}
