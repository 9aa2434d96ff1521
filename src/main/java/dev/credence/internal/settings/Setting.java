package dev.credence.internal.settings;

import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * One place in the settings file, which may be absent. It reads YAML's node tree and not its
 * values, so that names such as {@code on} and {@code 010} stay text and every error has a line.
 */
final class Setting {
  private static final Pattern VARIABLE = Pattern.compile("\\$(\\$?)\\{(\\w+)(?::-([^}]*))?}");

  /**
   * Settings that a program built have no lines, and no environment whose variables they could
   * name.
   */
  private record Source(String file, @Nullable Map<String, String> environment) {}

  private final Source source;
  private final String path;
  private final int line;
  private final @Nullable Node node;

  private Setting(Source source, String path, int line, @Nullable Node node) {
    this.source = source;
    this.path = path;
    this.line = line;
    this.node = node;
  }

  static Setting root(Reader yaml, String file, Map<String, String> environment) {
    Source source = new Source(file, environment);
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    // The default of 50 is too few for models that share settings. Values.json bounds what they
    // expand to.
    options.setMaxAliasesForCollections(10_000);
    try {
      return new Setting(source, "", 1, new Yaml(options).compose(yaml));
    } catch (MarkedYAMLException e) {
      // The exception's full message is left out, because it quotes the text, which may hold a
      // secret.
      throw new Setting(source, "", e.getProblemMark().getLine() + 1, null)
          .bad(
              "this is not YAML: "
                  + e.getProblem().replaceFirst("(?s)(alias|handle) .*", "$1")
                  + ". Indent with spaces, and put quotes around text with * or ${");
    } catch (YAMLException | ClassCastException | NumberFormatException e) {
      throw new BadSettings(
          file
              + (e.getCause() instanceof CharacterCodingException
                  ? " is not UTF-8; save it as UTF-8"
                  : " is not YAML: " + e.getMessage()));
    }
  }

  /** Returns the root of settings that a program built. */
  static Setting root(Node built) {
    return new Setting(new Source("settings", null), "", 0, built);
  }

  /**
   * Returns true if there is a value here. A null counts as none, as templates write "token: null".
   */
  boolean isSet() {
    return isWritten() && !tag().equals(Tag.NULL);
  }

  private boolean isWritten() {
    return node != null
        && !(node instanceof ScalarNode scalar && scalar.isPlain() && scalar.getValue().isEmpty());
  }

  boolean isMap() {
    return node instanceof MappingNode;
  }

  boolean isList() {
    return node instanceof SequenceNode;
  }

  /** Returns the type that YAML gives this if it is a scalar, for the one place that wants it. */
  Tag tag() {
    return node == null ? Tag.NULL : node.getTag();
  }

  /** Refuses any name but these. */
  Setting allow(String... names) {
    entries()
        .forEach((name, setting) -> {
          if (!List.of(names).contains(name)) {
            throw setting.bad(
                "there is no such setting; " + Suggestion.among(List.of(names), name));
          }
        });
    return this;
  }

  Setting get(String name) {
    return entries().getOrDefault(name, new Setting(source, pathOf(name), line, null));
  }

  Map<String, Setting> entries() {
    Map<String, Setting> entries = new LinkedHashMap<>();
    if (node instanceof MappingNode map) {
      for (NodeTuple entry : map.getValue()) {
        String name = child(path, entry.getKeyNode(), entry.getKeyNode()).text();
        Setting setting = child(pathOf(name), entry.getKeyNode(), entry.getValueNode());
        Setting earlier = entries.put(name, setting);
        if (earlier != null) {
          throw setting.bad("this is already set on line " + earlier.line + "; keep one of them");
        }
      }
    } else if (isSet()) {
      throw bad("this must be a mapping, like {name: value}");
    }
    return entries;
  }

  /** Returns the items of a list. A single item may stand for the list of it. */
  List<Setting> items() {
    if (!(node instanceof SequenceNode list)) {
      return isSet() ? List.of(this) : List.of();
    }
    List<Setting> items = new ArrayList<>();
    list.getValue().forEach(item -> items.add(child(path + "[" + items.size() + "]", item, item)));
    return items;
  }

  /** Returns one text, or each of a list. A lone null is then a word, as in "falseWhen: null". */
  List<String> texts() {
    return isWritten() && !isList()
        ? List.of(text())
        : items().stream().map(Setting::text).toList();
  }

  String text() {
    if (!isWritten() || !(node instanceof ScalarNode scalar)) {
      throw bad(isWritten() ? "this must be a single value" : "this is needed");
    }
    Map<String, String> environment = source.environment;
    return environment == null
        ? scalar.getValue()
        : VARIABLE
            .matcher(scalar.getValue())
            .replaceAll(found -> Matcher.quoteReplacement(expand(found, environment)));
  }

  /** Returns the file that this names. A relative path starts from the folder of the settings. */
  Path file() {
    return Path.of(source.file).resolveSibling(text());
  }

  private String expand(MatchResult variable, Map<String, String> environment) {
    if (!variable.group(1).isEmpty()) {
      return variable.group().substring(1);
    }
    String value = environment.getOrDefault(variable.group(2), variable.group(3));
    if (value == null) {
      throw bad("the environment variable " + variable.group(2) + " is not set");
    }
    return value;
  }

  /** Reads this if it is set. */
  <T> Optional<T> optional(Function<Setting, T> reader) {
    return isSet() ? Optional.of(reader.apply(this)) : Optional.empty();
  }

  /** Runs a constructor. If that refuses its arguments, the error gets this setting's line. */
  <T> T check(Supplier<T> constructor) {
    try {
      return constructor.get();
    } catch (BadSettings e) {
      throw e;
    } catch (IllegalArgumentException e) {
      throw bad(String.valueOf(e.getMessage()));
    }
  }

  BadSettings bad(String problem) {
    return new BadSettings(
        source.file
            + (line > 0 ? ", line " + line : "")
            + ": "
            + (path.isEmpty() ? "" : path + ": ")
            + problem);
  }

  private Setting child(String childPath, Node position, Node value) {
    return new Setting(
        source,
        childPath,
        position.getStartMark() == null ? 0 : position.getStartMark().getLine() + 1,
        value);
  }

  private String pathOf(String name) {
    return path.isEmpty() ? name : path + "." + name;
  }
}
