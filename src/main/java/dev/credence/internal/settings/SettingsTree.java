package dev.credence.internal.settings;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.credence.message.BadInput;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Settings that a program gives, in the shape of the YAML file. They are read by the same code as a
 * file, so each rule and each message is written once.
 */
public final class SettingsTree {
  private final Map<String, Object> entries = new LinkedHashMap<>();

  /** Sets text, a number, a boolean, a {@link Duration}, or a list or a map of those. */
  public SettingsTree set(String name, Object value) {
    entries.put(name, requireNonNull(value, name));
    return this;
  }

  /** Sets the value that some JSON text stands for. */
  public void setJson(String name, String json) {
    try {
      entries.put(
          name,
          new ObjectMapper()
              .readerFor(Object.class)
              .with(
                  DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                  DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .readValue(json));
    } catch (JsonProcessingException e) {
      throw new BadSettings(
          "the " + name + " " + BadInput.quote(json) + " is not JSON: " + e.getOriginalMessage());
    }
  }

  /** Returns the mapping with this name, which is added if it is not there. */
  public SettingsTree section(String name) {
    return (SettingsTree) entries.computeIfAbsent(name, _ -> new SettingsTree());
  }

  /** Adds an empty mapping to the list with this name, and returns it. */
  public SettingsTree addTo(String name) {
    SettingsTree item = new SettingsTree();
    List<Object> items = new ArrayList<>((List<?>) entries.getOrDefault(name, List.of()));
    items.add(item);
    entries.put(name, items);
    return item;
  }

  /** Checks the settings, or throws {@link BadSettings}. */
  public Configuration read() {
    return SettingsReader.read(Setting.root(node(this)), Map.of());
  }

  private static Node node(@Nullable Object value) {
    return switch (value) {
      case SettingsTree tree -> node(tree.entries);
      case Map<?, ?> map ->
          new MappingNode(
              Tag.MAP,
              map.entrySet().stream()
                  .map(entry -> new NodeTuple(node(entry.getKey()), node(entry.getValue())))
                  .toList(),
              DumperOptions.FlowStyle.AUTO);
      case List<?> list ->
          new SequenceNode(
              Tag.SEQ,
              list.stream().map(SettingsTree::node).toList(),
              DumperOptions.FlowStyle.AUTO);
      case Duration duration -> node(duration.toMillis() + "ms");
      // The readers tell only null and text from the other kinds of value.
      case null -> scalar(Tag.NULL, "null");
      case String text -> scalar(Tag.STR, text);
      default -> scalar(Tag.FLOAT, value.toString());
    };
  }

  private static Node scalar(Tag tag, String text) {
    return new ScalarNode(tag, text, null, null, DumperOptions.ScalarStyle.DOUBLE_QUOTED);
  }
}
