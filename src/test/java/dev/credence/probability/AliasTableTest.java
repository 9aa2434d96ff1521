package dev.credence.probability;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.BigRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class AliasTableTest {
  @Property(seed = "1", tries = 300)
  void theRowsSumBackToTheWeights(
      @ForAll @Size(max = 40) List<@BigRange(min = "0", max = "1e30") BigInteger> others) {
    Discrete discrete =
        Discrete.of(Stream.concat(others.stream(), Stream.of(BigInteger.TWO)).toList());
    AliasTable table = new AliasTable(discrete.weights(), discrete.total());
    BigInteger[] sums = new BigInteger[table.rowCount()];
    Arrays.setAll(sums, table::ownPart);
    for (int row = 0; row < sums.length; row++) {
      assertThat(table.ownPart(row)).isBetween(BigInteger.ZERO, discrete.total());
      sums[table.alias(row)] =
          sums[table.alias(row)].add(discrete.total().subtract(table.ownPart(row)));
    }
    for (int index = 0; index < sums.length; index++) {
      assertThat(sums[index])
          .isEqualTo(discrete.weight(index).multiply(BigInteger.valueOf(sums.length)));
    }
  }

  @Test
  void aWeightBelowTheResolutionOfALongCanStillBeDrawnButAZeroCannot() {
    RandomGenerator allZeros = () -> 0;
    assertThat(Discrete.of(List.of(1, BigInteger.TEN.pow(40))).sampleIndex(allZeros)).isZero();
    assertThat(Discrete.of(0, 1).sampleIndex(allZeros)).isOne();
  }
}
