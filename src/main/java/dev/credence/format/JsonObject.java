package dev.credence.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one JSON object. A field whose value is null is left out. */
final class JsonObject {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .build();

  /** Writes the fields of a value. */
  interface Fields<T> {
    void write(T value, JsonObject out) throws IOException;
  }

  private record Printed(Instant time, String text) {}

  /** Records published together share their time, and printing one is slow. */
  private static volatile Printed lastTime = new Printed(Instant.EPOCH, Instant.EPOCH.toString());

  private final JsonGenerator generator;

  private JsonObject(JsonGenerator generator) {
    this.generator = generator;
  }

  static <T> byte[] encode(T value, Fields<T> fields) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator generator = FACTORY.createGenerator(bytes)) {
      new JsonObject(generator).write(value, fields);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Returns one object with the fields of two, neither of which is empty. */
  static byte[] join(byte[] first, byte[] second) {
    byte[] joined = Arrays.copyOf(first, first.length + second.length - 1);
    System.arraycopy(second, 0, joined, first.length - 1, second.length);
    joined[first.length - 1] = ',';
    return joined;
  }

  private <T> void write(T value, Fields<T> fields) throws IOException {
    generator.writeStartObject();
    fields.write(value, this);
    generator.writeEndObject();
  }

  JsonObject text(String name, @Nullable String value) throws IOException {
    if (value != null) {
      generator.writeStringField(name, value);
    }
    return this;
  }

  JsonObject time(@Nullable Instant value) throws IOException {
    Printed printed = lastTime;
    if (value != null && !value.equals(printed.time)) {
      printed = new Printed(value, value.toString());
      lastTime = printed;
    }
    return text("time", value == null ? null : printed.text);
  }

  JsonObject whole(String name, @Nullable Number value) throws IOException {
    if (value != null) {
      generator.writeNumberField(name, value.longValue());
    }
    return this;
  }

  JsonObject real(String name, @Nullable Double value) throws IOException {
    if (value != null) {
      generator.writeNumberField(name, value.doubleValue());
    }
    return this;
  }

  /** Writes the field only if it is true. */
  JsonObject flag(String name, boolean value) throws IOException {
    return raw(name, value ? "true" : null);
  }

  JsonObject raw(String name, @Nullable String json) throws IOException {
    if (json != null) {
      generator.writeFieldName(name);
      generator.writeRawValue(json);
    }
    return this;
  }

  JsonObject reals(String name, @Nullable List<Double> values) throws IOException {
    return list(name, values, (value, out) -> generator.writeNumber(value.doubleValue()));
  }

  JsonObject texts(String name, @Nullable List<String> values) throws IOException {
    return list(name, values, (value, out) -> generator.writeString(value));
  }

  <T> JsonObject object(String name, @Nullable T value, Fields<T> fields) throws IOException {
    if (value != null) {
      generator.writeFieldName(name);
      write(value, fields);
    }
    return this;
  }

  <T> JsonObject objects(String name, @Nullable List<T> values, Fields<T> fields)
      throws IOException {
    return list(name, values, (value, out) -> write(value, fields));
  }

  private <T> JsonObject list(String name, @Nullable List<T> values, Fields<T> element)
      throws IOException {
    if (values != null) {
      generator.writeArrayFieldStart(name);
      for (T value : values) {
        element.write(value, this);
      }
      generator.writeEndArray();
    }
    return this;
  }
}
