package dev.tartan.einsum;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Einsum;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LabelsTest {
  private static final long[] PRODUCT = {19, 22, 43, 50};
  private static final long[] TRANSPOSED = {19, 43, 22, 50};

  private static List<Tensor> matrices(World world) {
    return List.of(
        world.split(0).of(new long[] {1, 2, 3, 4}, 2, 2),
        world.split(1).of(new long[] {5, 6, 7, 8}, 2, 2));
  }

  @Test
  void everyCharacterButTheNotationsOwnIsAnIndex() {
    int[] symbols =
        IntStream.concat(IntStream.range('!', 0xC1), IntStream.of('→', 0x1F600))
            .filter(symbol -> ",.->αβ\u00a0".indexOf(symbol) < 0)
            .toArray();
    World.run(
        2,
        world -> {
          for (int symbol : symbols) {
            String spec = "αk,kβ->αβ".replace("k", Character.toString(symbol));
            Einsum product = Einsum.of(spec, matrices(world));
            assertArrayEquals(PRODUCT, product.evaluate().toLongArray(), spec);
            assertTrue(product.plan().toString().contains(spec), spec);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void integersOfAnySizeAndSignAreLabels(int ranks) {
    World.run(
        ranks,
        world -> {
          List<Tensor> operands = matrices(world);
          int least = Integer.MIN_VALUE;
          List<List<Integer>> labels = List.of(List.of(10, least), List.of(least, 9));
          Einsum explicit = Einsum.ofLabels(labels, List.of(10, 9), operands);
          assertArrayEquals(PRODUCT, explicit.evaluate().toLongArray());
          assertArrayEquals(TRANSPOSED, Einsum.ofLabels(labels, operands).evaluate().toLongArray());
          assertEquals(134, Einsum.ofLabels(labels, List.of(), operands).evaluate().toLong());
          List<Tensor> scaled = List.of(operands.getFirst(), operands.getLast().sum());
          List<List<Integer>> trace = List.of(List.of(-1, -1), List.of());
          assertEquals(5 * 26, Einsum.ofLabels(trace, scaled).evaluate().toLong());
        });
  }

  @Test
  void aLabelOfTwoDigitsIsNotTwoIndices() {
    Tensor matrix = World.local().ones(DType.FLOAT64, 2, 3);
    assertEquals(6, Einsum.of("12->", matrix).evaluate().toDouble());
    Einsum oneLabel = Einsum.ofLabels(List.of(List.of(12)), List.of(), List.of(matrix));
    String message = assertThrows(IllegalArgumentException.class, oneLabel::plan).getMessage();
    assertTrue(message.contains("2 axes, shape [2, 3], but '12' names 1 index"), message);
  }

  @Test
  void refusalsNameTheLabel() {
    Tensor m = World.local().ones(DType.FLOAT64, 2, 3);
    Einsum clash = Einsum.ofLabels(List.of(List.of(7, 300), List.of(300, 8)), List.of(m, m));
    assertEquals(
        "einsum '7 300,300 8': index '300' has size 3 in operand 0 but 2 in operand 1",
        assertThrows(IllegalArgumentException.class, clash::evaluate).getMessage());
  }

  @Test
  void aRingOfHundredsOfLabelsIsATrace() {
    int count = 200;
    Tensor shear = World.local().of(new long[] {1, 1, 0, -1}, 2, 2);
    List<List<Integer>> ring =
        IntStream.range(0, count).mapToObj(i -> List.of(i, (i + 1) % count)).toList();
    // The matrix is its own inverse.
    assertEquals(2, Einsum.ofLabels(ring, Collections.nCopies(count, shear)).evaluate().toLong());
  }
}
