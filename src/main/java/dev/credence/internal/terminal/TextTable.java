package dev.credence.internal.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Aligned columns. One that is empty in every row is left out. */
public final class TextTable<R> {
  private record Column<R>(String heading, boolean rightAligned, Function<R, String> cell) {}

  /** The heading is the first text. */
  private record Cells(List<String> texts, int width, boolean anyText, boolean rightAligned) {}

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
    List<Cells> shown =
        columns.stream()
            .map(column -> cellsOf(column, rows))
            .filter(cells -> cells.anyText)
            .toList();
    StringBuilder line = new StringBuilder();
    for (int i = 0; i <= rows.size(); i++) {
      line.setLength(0);
      for (Cells cells : shown) {
        String padding = " ".repeat(cells.width - width(cells.texts.get(i)));
        line.append(cells.rightAligned ? padding : "")
            .append(cells.texts.get(i))
            .append(cells.rightAligned ? "" : padding)
            .append("  ");
      }
      terminal.print(line.toString().stripTrailing());
    }
  }

  private Cells cellsOf(Column<R> column, List<R> rows) {
    List<String> texts = new ArrayList<>(rows.size() + 1);
    texts.add(column.heading);
    int width = 0;
    for (R row : rows) {
      String text = Terminal.printable(column.cell.apply(row));
      texts.add(text);
      width = Math.max(width, width(text));
    }
    return new Cells(texts, Math.max(width, width(column.heading)), width > 0, column.rightAligned);
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
