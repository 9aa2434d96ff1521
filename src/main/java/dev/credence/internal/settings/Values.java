package dev.credence.internal.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.credence.message.BadInput;
import dev.credence.message.Limits;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads a setting as a number, a duration, a name or JSON. */
final class Values {

  private static final Pattern JSON_NUMBER =
      Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

  private static final int MOST_DIGITS = 400;

  private Values() {}

  static BigDecimal decimal(Setting setting) {
    String text = setting.text();
    try {
      BigDecimal number = new BigDecimal(text.length() > MOST_DIGITS ? "" : text);
      if (Math.abs((long) number.scale()) <= MOST_DIGITS) {
        return number;
      }
    } catch (NumberFormatException e) {
      throw setting.bad(BadInput.quote(text) + " is not a number; write one like 0.02 or 3e-6");
    }
    throw setting.bad(text + " is too large or too small");
  }

  static double number(Setting setting) {
    return decimal(setting).doubleValue();
  }

  static double probability(Setting setting) {
    double value = number(setting);
    if (value < 0 || value > 1) {
      throw setting.bad(
          "this must be from 0 to 1, but is " + setting.text() + "; write 2% as 0.02");
    }
    return value;
  }

  /** Reads a number that lies strictly between two bounds. */
  static double between(Setting setting, double low, double high) {
    double value = number(setting);
    if (value <= low || value >= high) {
      throw setting.bad(
          "this must be above %s and below %s, but is %s".formatted(low, high, setting.text()));
    }
    return value;
  }

  static long whole(Setting setting, long least, long most) {
    BigDecimal value = decimal(setting);
    if (value.stripTrailingZeros().scale() > 0
        || value.compareTo(BigDecimal.valueOf(least)) < 0
        || value.compareTo(BigDecimal.valueOf(most)) > 0) {
      throw setting.bad(
          "this must be a whole number from %d to %d, but is %s"
              .formatted(least, most, setting.text()));
    }
    return value.longValue();
  }

  static boolean flag(Setting setting) {
    return oneOf(setting, "true", "false", "yes", "no", "on", "off").matches("true|yes|on");
  }

  static String oneOf(Setting setting, String... words) {
    String word = setting.text().toLowerCase(Locale.ROOT);
    if (!List.of(words).contains(word)) {
      throw setting.bad(
          "this cannot be "
              + BadInput.quote(setting.text())
              + "; "
              + Suggestion.among(List.of(words), word));
    }
    return word;
  }

  static Duration duration(Setting setting) {
    return Durations.parse(setting.text())
        .orElseThrow(() ->
            setting.bad(
                BadInput.quote(setting.text())
                    + " is not a duration from 1ms to 100 years; write one like 500ms, 30s, 10m, 6h or 30d"));
  }

  /** Reads the name of each item of a list, and refuses one that is repeated. */
  static List<String> names(Setting list, int most, UnaryOperator<Setting> nameOf) {
    Set<String> names = new LinkedHashSet<>();
    for (Setting item : list.items()) {
      Setting name = nameOf.apply(item);
      if (!names.add(name.check(() -> checked(name.text())))) {
        throw name.bad(BadInput.quote(name.text()) + " is listed twice");
      }
    }
    if (names.size() > most) {
      throw list.bad("there are " + names.size() + "; the limit is " + most);
    }
    return List.copyOf(names);
  }

  private static String checked(String name) {
    Limits.checkName("the name", name);
    return name;
  }

  /** Only what JSON itself spells as a number, a boolean or null is one; the rest is text. */
  static JsonNode json(Setting setting) {
    return json(setting, 0, new AtomicInteger());
  }

  private static JsonNode json(Setting setting, int depth, AtomicInteger nodes) {
    // YAML aliases can make a tree endless, or vast.
    if (depth > Limits.NESTING || nodes.incrementAndGet() > 4 * Limits.ATTACHED_BYTES) {
      throw setting.bad("this is nested too deeply, or too large");
    }
    JsonNodeFactory json = JsonNodeFactory.instance;
    if (setting.isMap()) {
      ObjectNode object = json.objectNode();
      new TreeMap<>(setting.entries())
          .forEach((name, value) -> object.set(name, json(value, depth + 1, nodes)));
      return object;
    }
    if (setting.isList()) {
      return json.arrayNode()
          .addAll(setting.items().stream().map(item -> json(item, depth + 1, nodes)).toList());
    }
    if (setting.tag().equals(Tag.NULL)) {
      return json.nullNode();
    }
    String text = setting.text();
    boolean literal =
        !setting.tag().equals(Tag.STR)
            && (text.matches("true|false") || JSON_NUMBER.matcher(text).matches());
    return literal ? json.rawValueNode(new RawValue(text)) : json.textNode(text);
  }
}
