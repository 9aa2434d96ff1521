package dev.credence.internal.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class RepeatedCellsTest {
  @Test
  void aCellIsItsOwnTextHoweverManyLikeItCameBefore() {
    RepeatedCells cells = new RepeatedCells();
    Random random = new Random(1);
    for (int i = 0; i < 100_000; i++) {
      char[] line = "x".repeat(random.nextInt(2, 20)).toCharArray();
      // The last two have the same low byte as an x, and differ from it above that.
      line[random.nextInt(1, line.length)] = "xyéŸɸ".charAt(random.nextInt(5));
      assertThat(cells.of(line, 1, line.length - 1)).isEqualTo(new String(line).substring(1));
    }
  }
}
