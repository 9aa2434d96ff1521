package dev.credence.internal.input;

import dev.credence.internal.fields.FieldValues;
import dev.credence.internal.fields.Place;
import dev.credence.internal.spelling.Spelling;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Reason;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one record becomes, for someone who is writing the settings.
 *
 * @param problem why it is rejected or skipped, if it is
 * @param hints for each source that the record lacks, the nearest field that it does have
 */
public record Explanation(
    List<Event> events, boolean rejected, @Nullable String problem, List<String> hints) {
  private static final int MOST_FIELDS_LISTED = 12;

  /** Takes the record's headers by name. */
  public static Explanation of(
      RecordReader reader,
      byte @Nullable [] key,
      byte @Nullable [] value,
      Map<String, byte[]> headers) {
    Reading reading = reader.read(key, value, headers::get);
    BadInput fault = reading.fault();
    if (fault == null && !reading.events.isEmpty()) {
      return new Explanation(List.copyOf(reading.events), false, null, List.of());
    }
    String problem =
        fault != null
            ? fault.getMessage()
            : value == null
                ? "the record is a tombstone"
                : Stream.of(reader.readers)
                    .map(MappingReader::whySkipped)
                    .distinct()
                    .collect(Collectors.joining("; "));
    boolean lacksFields = fault == null || fault.reason() == Reason.MISSING_FIELD;
    return new Explanation(
        List.copyOf(reading.events),
        fault != null,
        problem,
        value != null && lacksFields ? hints(reader, value, headers.keySet()) : List.of());
  }

  private static List<String> hints(RecordReader reader, byte[] value, Set<String> headers) {
    List<String> present =
        Stream.concat(
                reader.decoder.pointers(value).stream().filter(pointer -> !pointer.isEmpty()),
                headers.stream().map(name -> FieldValues.HEADER + name))
            .toList();
    return Stream.of(reader.readers)
        .flatMap(each -> each.absentSources().stream())
        .map(source -> source.replace(Place.EACH_ITEM, "/0"))
        .filter(source -> !present.contains(Place.pointer(source)))
        .distinct()
        .map(source ->
            "there is no field %s; %s".formatted(BadInput.quote(source), nearest(source, present)))
        .toList();
  }

  private static String nearest(String source, List<String> present) {
    String wanted = lastStep(source);
    ToIntFunction<String> distance =
        field ->
            lastStep(field).equals(wanted)
                ? 0
                : lastStep(field).endsWith(wanted) || lastStep(field).startsWith(wanted)
                    ? 1
                    : 1 + Spelling.differingLetters(lastStep(field), wanted);
    return present.stream()
        .filter(field -> distance.applyAsInt(field) <= 1 + Math.min(2, wanted.length() / 2))
        .min(
            Comparator.comparingInt(distance)
                .thenComparingInt(field -> Spelling.differingLetters(field, source)))
        .map(field -> "the nearest is " + BadInput.quote(asWritten(field)))
        .orElseGet(() ->
            "the record has "
                + present.stream()
                    .limit(MOST_FIELDS_LISTED)
                    .map(field -> BadInput.quote(asWritten(field)))
                    .collect(Collectors.joining(", "))
                + (present.size() > MOST_FIELDS_LISTED ? " and more" : ""));
  }

  private static String lastStep(String source) {
    return Spelling.simplify(source.replaceFirst("^header:|(?s)^.*/", ""));
  }

  /** A field at the top needs no pointer. */
  private static String asWritten(String pointer) {
    return pointer.matches("/[^/~]+") ? pointer.substring(1) : pointer;
  }
}
