package dev.credence.internal.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Aligned columns. One that is empty in every row is left out. */
public final class TextTable<R> {
  private record Column<R>(String heading, boolean rightAligned, Function<R, String> cell) {}

  private final List<Column<R>> columns = new ArrayList<>();

  public TextTable<R> left(String heading, Function<R, String> cell) {
    columns.add(new Column<>(heading, false, cell));
    return this;
  }

  TextTable<R> right(String heading, Function<R, String> cell) {
    columns.add(new Column<>(heading, true, cell));
    return this;
  }

  public void print(List<R> rows, Terminal terminal) {
    List<StringBuilder> lines =
        Stream.generate(StringBuilder::new).limit(rows.size() + 1L).toList();
    for (Column<R> column : columns) {
      List<String> cells =
          Stream.concat(
                  Stream.of(column.heading),
                  rows.stream().map(column.cell).map(Terminal::printable))
              .toList();
      if (cells.stream().skip(1).allMatch(String::isEmpty)) {
        continue;
      }
      int width = cells.stream().mapToInt(TextTable::width).max().orElseThrow();
      for (int i = 0; i < cells.size(); i++) {
        String padding = " ".repeat(width - width(cells.get(i)));
        lines
            .get(i)
            .append(column.rightAligned ? padding + cells.get(i) : cells.get(i) + padding)
            .append("  ");
      }
    }
    lines.forEach(line -> terminal.print(line.toString().stripTrailing()));
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
