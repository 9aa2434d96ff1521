package dev.credence.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.credence.internal.input.Mapping;
import dev.credence.message.BadInput;
import dev.credence.message.Reason;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A way to read a file of events: CSV, TSV, JSON Lines or a JSON list. It is streamed.
 *
 * @param encoding of a file that has no byte-order mark
 * @param delimiter if absent, it is found with the header
 * @param columns the names of the columns of a file that has no header
 * @param keyIsRow whether each row is its own key, named by its number among the rows of data
 */
public record EventFile(
    Mapping mapping,
    Charset encoding,
    @Nullable Character delimiter,
    List<String> columns,
    boolean keyIsRow) {
  /** Stands in for bytes that are not text, so that the error can name their line. */
  private static final char UNDECODABLE = '\uFFFF';

  private static final int SAMPLE_CHARS = 1 << 18;
  private static final Pattern JSON_START =
      Pattern.compile("(?:\\s*+(?:#|//).*+)*+\\s*(\\{|\\[\\s*([{\\]]|$)|(true|false)\\s*(\\R|$))");

  /** Reads every row. Throws {@link BadFile} for a fault that is not confined to one row. */
  public void read(InputStream bytes, EventSink sink) throws IOException {
    BOMInputStream input =
        BOMInputStream.builder()
            .setInputStream(new BufferedInputStream(bytes, 1 << 16))
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    CharsetDecoder decoder =
        (input.hasBOM() ? Charset.forName(input.getBOMCharsetName()) : encoding).newDecoder();
    decoder
        .onMalformedInput(CodingErrorAction.REPLACE)
        .onUnmappableCharacter(CodingErrorAction.REPLACE)
        .replaceWith(String.valueOf(UNDECODABLE));
    BufferedReader text = new BufferedReader(new InputStreamReader(input, decoder));
    text.mark(SAMPLE_CHARS);
    char[] start = new char[SAMPLE_CHARS];
    String sample = new String(start, 0, IOUtils.read(text, start));
    text.reset();
    if (sample.isBlank()) {
      return;
    }
    if (sample.indexOf(0) >= 0) {
      throw new BadFile(
          sample.substring(0, sample.indexOf(0) + 1).lines().count(),
          "this is not text in "
              + decoder.charset()
              + "; save it as CSV, or name its encoding with --encoding");
    }
    if (columns.isEmpty() && delimiter == null && JSON_START.matcher(sample).lookingAt()) {
      new JsonFile(mapping, keyIsRow, sink).read(text, sample);
    } else {
      new CsvFile(this, CsvHeader.find(this, sample), sink).read(text, sample);
    }
  }

  /** Returns what stands for a record's key in the row with this number, where rows are keys. */
  static byte @Nullable [] rowKey(boolean keyIsRow, long row) {
    return keyIsRow ? Long.toString(row).getBytes(UTF_8) : null;
  }

  static boolean isUndecodable(String text) {
    return text.indexOf(UNDECODABLE) >= 0;
  }

  static BadInput undecodable() {
    return new BadInput(
        Reason.BAD_ENCODING,
        "the text is not UTF-8; name its encoding, as in --encoding windows-1252");
  }
}
