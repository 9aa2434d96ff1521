package dev.credence.internal.fields;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.spelling.Times;
import dev.credence.message.BadInput;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

public class JsonScannerTest {
  private static final String LONG_NAME = "a name of more than sixteen bytes";
  private static final List<String> SOURCES =
      List.of(
          "a",
          "/a/0",
          "/a/~*",
          "/a/~*/b",
          "b",
          "/b/a",
          "/b/é",
          "/c/0",
          "/c/a",
          "é",
          "nine byte",
          LONG_NAME,
          "?",
          "\ud800");
  private static final List<String> NAMES =
      List.of(
          "a",
          "b",
          "c",
          "d",
          "é",
          "",
          "0",
          "?",
          "nine byte",
          "nine bytf",
          LONG_NAME,
          LONG_NAME.replace("more", "less"));
  private static final List<String> SCALARS =
      List.of(
          "true",
          "false",
          "null",
          "0",
          "-0",
          "7",
          "-12",
          "1.50",
          "1e5",
          "2E-3",
          "1772323200000",
          "12345678",
          "123456789",
          "9876543210987654",
          "98765432109876543",
          "999999999999999999",
          "9999999999999999999",
          "\"\"",
          "\"k\"",
          "\"a text that is longer than two words\"",
          "\"é€😀\"",
          "\"\\\"\\\\\\/\\b\\f\\n\\r\\t\"",
          "\"\\u00e9\\ud83d\\ude00\\uD800\"",
          "\"{\\\"a\\\":1}\"",
          "\"[1,\"",
          "\"\u007f\"");
  private static final List<String> FOLLOWING =
      List.of("", "", "\0", "\n}", "  \n", "}", "]}", "\"}", "\":1}", ",\"a\":1}");
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final byte[] TROUBLE = "\"\\,:{}[]-+.eE01utfn \t\n\0\u001f".getBytes(UTF_8);

  /**
   * Returns true if the scanner accepts the bytes, after checking that Jackson then fills the same
   * slots. Jazzer calls this too.
   */
  public static boolean agreesWithJackson(byte[] json) {
    return PAIRS.stream().map(pair -> agreesWithJackson(json, pair)).toList().contains(true);
  }

  private static boolean agreesWithJackson(byte[] json, Pair pair) {
    FieldValues scanned = pair.scanned;
    // A value is scanned where it lies, and what follows it must make no difference.
    String after = FOLLOWING.get(Math.floorMod(Arrays.hashCode(json), FOLLOWING.size()));
    byte[] among =
        ByteBuffer.allocate(1 + json.length + after.length())
            .put((byte) '{')
            .put(json)
            .put(after.getBytes(UTF_8))
            .array();
    if (!pair.scanner.scan(among, 1, 1 + json.length)) {
      return false;
    }
    FieldValues walked = pair.walked;
    new JsonWalker(walked).walkWithJackson(json, 0, json.length);
    assertThat(describe(scanned)).as(() -> new String(json, UTF_8)).isEqualTo(describe(walked));
    return true;
  }

  /** A scanner keeps what it has learned of the fields' order, unless it also keeps their names. */
  private record Pair(JsonScanner scanner, FieldValues scanned, FieldValues walked) {
    static Pair of(boolean keepsNames) {
      FieldValues scanned = new FieldValues(SOURCES, FieldValues.Dialect.JSON, keepsNames);
      return new Pair(
          new JsonScanner(scanned),
          scanned,
          new FieldValues(SOURCES, FieldValues.Dialect.JSON, keepsNames));
    }
  }

  private static final List<Pair> PAIRS = List.of(Pair.of(false), Pair.of(true));

  private static List<Object> describe(FieldValues values) {
    List<Object> all = new ArrayList<>(values.otherNames);
    Runnable addSlots =
        () ->
            IntStream.range(0, values.sources.size())
                .forEach(slot ->
                    all.add(
                        List.of(
                            values.kind(slot),
                            values.text(slot),
                            values.size(slot),
                            timeIn(values, slot))));
    addSlots.run();
    int list = values.sources.indexOf("a");
    for (int item = 0;
        values.kind(list) == FieldValues.Kind.LIST && item < values.size(list);
        item++) {
      values.enter(list, item);
      addSlots.run();
    }
    return all;
  }

  /**
   * The scanner keeps a whole number as such, and a time is the one thing that is read from it and
   * not from its text.
   */
  private static String timeIn(FieldValues values, int slot) {
    Long whole = values.whole(slot);
    if (whole == null && !DIGITS.matcher(values.text(slot)).matches()) {
      return "";
    }
    try {
      return (whole != null ? Times.STANDARD.read(whole) : Times.STANDARD.read(values.text(slot)))
          .toString();
    } catch (BadInput bad) {
      return bad.reason().code();
    }
  }

  private static String value(Random random, int depth) {
    String space = List.of("", "", "", " ", "\r\n\t").get(random.nextInt(5));
    int kind = depth == 0 ? 0 : depth > 3 ? 2 : random.nextInt(5);
    List<String> names = new ArrayList<>(NAMES);
    Collections.shuffle(names, random);
    Stream<String> some = names.stream().limit(random.nextInt(6));
    return space
        + switch (kind) {
          case 0 ->
              some.map(name -> space + '"' + name + '"' + space + ":" + value(random, depth + 1))
                  .collect(Collectors.joining(",", "{", space + "}"));
          case 1 ->
              some.map(name -> value(random, depth + 1))
                  .collect(Collectors.joining(",", "[", space + "]"));
          default -> SCALARS.get(random.nextInt(SCALARS.size()));
        }
        + space;
  }

  @Property(tries = 1500, seed = "1")
  void itAcceptsValidJsonAndNeverGivesAnotherAnswer(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] json = value(random, 0).getBytes(UTF_8);
    Pair taught = Pair.of(false);
    // The second time, the scanner guesses each field.
    assertThat(
            List.of(
                agreesWithJackson(json, taught),
                agreesWithJackson(json, taught),
                agreesWithJackson(json)))
        .as(() -> new String(json, UTF_8))
        .containsOnly(true);
    for (int i = 0; i < 60; i++) {
      int place = random.nextInt(json.length);
      byte[] with = {
        random.nextInt(4) == 0 ? (byte) random.nextInt() : TROUBLE[random.nextInt(TROUBLE.length)]
      };
      ByteArrayOutputStream damaged = new ByteArrayOutputStream();
      damaged.write(json, 0, place);
      damaged.write(with, 0, random.nextInt(4) == 0 ? 0 : 1);
      int goesOn = random.nextInt(10) == 0 ? json.length : place + random.nextInt(2);
      damaged.write(json, goesOn, json.length - goesOn);
      agreesWithJackson(damaged.toByteArray(), taught);
    }
  }

  @Example
  void itTakesJustTheBytesThatAreUtf8() {
    int[] edges = {0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 'x'};
    for (int lead = 0x80; lead <= 0xff; lead++) {
      for (int rest = 0; rest < edges.length * edges.length * edges.length; rest++) {
        byte[] text = {
          (byte) lead,
          (byte) edges[rest % 9],
          (byte) edges[rest / 9 % 9],
          (byte) edges[rest / 81],
          '"'
        };
        assertThat(JsonStrings.end(text, 0, true) == 4)
            .isEqualTo(Arrays.equals(new String(text, UTF_8).getBytes(UTF_8), text));
      }
    }
  }

  @Example
  void whatIsUnusualIsLeftToJackson() {
    assertThat(
            Stream.of(
                "{\"a\":1,\"a\":2}",
                "{\"\\u0061\":1}",
                "{\"d\":" + "[".repeat(40) + "]".repeat(40) + "}",
                "\"yes\"",
                "null",
                "[]",
                ""))
        .noneMatch(json -> agreesWithJackson(json.getBytes(UTF_8)));
    JsonScanner scanner = Pair.of(false).scanner;
    assertThat(scanner.scan("10".getBytes(UTF_8), 0, 1)).isFalse();
    assertThat(Stream.of("true", " 0 ", "1.0"))
        .allMatch(json -> agreesWithJackson(json.getBytes(UTF_8)));
  }
}
