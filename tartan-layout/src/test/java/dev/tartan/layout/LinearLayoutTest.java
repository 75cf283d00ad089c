package dev.tartan.layout;

import static dev.tartan.layout.DistributionTest.refused;
import static dev.tartan.layout.LinearLayout.identity;
import static dev.tartan.layout.LinearLayout.parse;
import static dev.tartan.layout.LinearLayout.strided;
import static dev.tartan.layout.LinearLayout.zeros;
import static dev.tartan.layout.RandomLayouts.dims;
import static dev.tartan.layout.RandomLayouts.linear;
import static dev.tartan.layout.RandomLayouts.position;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.layout.LinearLayout.Dim;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class LinearLayoutTest {
  private static void forAll(Consumer<Random> property) {
    Random random = new Random(5);
    for (int trial = 0; trial < 200; trial++) {
      property.accept(random);
    }
  }

  private static LinearLayout any(Random random) {
    return linear(random, dims(random, "a", "b", "c"), dims(random, "i", "j"));
  }

  @Test
  void constructorsAndProductsHaveTheirClosedForms() {
    for (long x = 0; x < 8; x++) {
      assertEquals(x, identity(8, "i", "o").apply(x)[0]);
      assertEquals(4 * x, strided(8, 4, "i", "o").apply(x)[0]);
      assertEquals(x % 4, identity(4, "i", "o").product(zeros(2, "i", "o")).apply(x)[0]);
      assertEquals(x / 2, zeros(2, "i", "o").product(identity(4, "i", "o")).apply(x)[0]);
      assertEquals(
          Map.of("low", x % 4, "high", x / 4),
          identity(4, "i", "low").product(identity(2, "i", "high")).apply(Map.of("i", x)));
    }
    assertEquals(6, parse("offset=[1,2] x=[5] -> dim0=8").apply(3, 1)[0]);
  }

  @Test
  void applyIsLinear() {
    forAll(
        random -> {
          LinearLayout f = any(random).flattenIns().flattenOuts();
          long x = position(random, f.inputs())[0];
          long y = position(random, f.inputs())[0];
          assertEquals(f.apply(x)[0] ^ f.apply(y)[0], f.apply(x ^ y)[0]);
        });
  }

  @Test
  void compositionAppliesOneAfterTheOtherAndIsAssociative() {
    forAll(
        random -> {
          LinearLayout f = any(random);
          LinearLayout g = linear(random, f.outputs(), dims(random, "p", "q"));
          LinearLayout h = linear(random, g.outputs(), dims(random, "r"));
          long[] x = position(random, f.inputs());
          assertArrayEquals(g.apply(f.apply(x)), f.compose(g).apply(x));
          assertEquals(f.compose(g), f.compose(g.transposeIns("j", "i")));
          assertEquals(f.compose(g).compose(h), f.compose(g.compose(h)));
        });
  }

  @Test
  void productIsAssociativeWithTheEmptyLayoutAsUnit() {
    forAll(
        random -> {
          LinearLayout f = any(random);
          LinearLayout g = linear(random, dims(random, "d", "a"), dims(random, "k", "i"));
          LinearLayout h = any(random);
          assertEquals(f.product(g).product(h), f.product(g.product(h)));
          assertEquals(f, f.product(LinearLayout.onto()));
          assertEquals(f, LinearLayout.onto().product(f));
        });
  }

  @Test
  void rankTestsAndFreeVariablesMatchEnumeration() {
    forAll(
        random -> {
          LinearLayout f = any(random).flattenIns().flattenOuts();
          long free = f.freeVariableMasks().getOrDefault("a", -1L);
          Set<Long> images = new HashSet<>();
          Set<Long> once = new HashSet<>();
          for (long x = 0; x < f.inputs().getFirst().size(); x++) {
            images.add(f.apply(x)[0]);
            assertTrue((x & free) != 0 || once.add(f.apply(x)[0]));
          }
          assertEquals(images, once);
          assertEquals(images.size() == f.inputs().getFirst().size(), f.isInjective());
          assertEquals(images.size() == f.outputs().getFirst().size(), f.isSurjective());
        });
    assertEquals(Map.of("a", 2L, "b", 1L), parse("a=[1,0,2] b=[3,4] -> i=8").freeVariableMasks());
  }

  @Test
  void inversesUndoTheMap() {
    forAll(
        random -> {
          LinearLayout f = any(random);
          if (!f.isSurjective()) {
            refused("not surjective", f::pseudoinvert);
            return;
          }
          long[] y = position(random, f.outputs());
          assertArrayEquals(y, f.apply(f.pseudoinvert().apply(y)));
          LinearLayout g = linear(random, dims(random, "c", "a", "d"), f.outputs());
          assertEquals(g, g.invertAndCompose(f).compose(f));
          if (f.isInjective()) {
            assertEquals(f, f.invert().invert());
            assertTrue(f.compose(f.invert()).isTrivialOver("a", "b", "c"));
          } else {
            refused("not injective", f::invert);
          }
        });
  }

  @Test
  void transposingReshapingAndTextKeepTheMap() {
    forAll(
        random -> {
          LinearLayout f = any(random);
          long[] x = position(random, f.inputs());
          long[] y = f.apply(x);
          LinearLayout turned = f.transposeIns("c", "a", "b").transposeOuts("j", "i");
          assertArrayEquals(new long[] {y[1], y[0]}, turned.apply(x[2], x[0], x[1]));
          long flat = x[0] + f.inputs().get(0).size() * (x[1] + f.inputs().get(1).size() * x[2]);
          assertEquals(
              y[0] + f.outputs().get(0).size() * y[1], f.flattenIns().flattenOuts().apply(flat)[0]);
          assertEquals(f, f.flattenIns().reshapeIns(f.inputs().toArray(Dim[]::new)));
          assertEquals(f, f.flattenOuts().reshapeOuts(f.outputs().toArray(Dim[]::new)));
          assertEquals(f, parse(f.toString()));
        });
  }

  @Test
  void sublayoutKeepsTheLayoutsOwnOrder() {
    LinearLayout f = parse("a=[(1,0,1)] b=[(0,1,0)] c=[(1,1,2)] -> i=2 j=2 k=4");
    assertEquals(
        parse("a=[(1,1)] c=[(1,2)] -> i=2 k=4"), f.sublayout(List.of("c", "a"), List.of("k", "i")));
  }

  @Test
  void quotientLeavesTheRestOfATrivialMap() {
    LinearLayout f = parse("lane=[(2,0),(1,0)] warp=[(0,1)] -> lane=4 warp=2");
    assertEquals(Optional.of(parse("lane=[2,1] -> lane=4")), f.quotient("warp"));
    assertEquals(Optional.empty(), f.quotient("lane"));
    assertEquals(Optional.empty(), f.quotient("block"));
    assertEquals(Optional.of(f), f.quotient());
  }

  @Test
  void aDimensionThatFeedsTheRestIsNotTrivial() {
    assertFalse(parse("lane=[(1,0)] warp=[(1,1)] -> lane=2 warp=2").isTrivialOver("warp"));
  }

  @Test
  void aDimensionThatTheRestFeedsIsNotTrivial() {
    assertFalse(parse("lane=[(1,1)] warp=[(0,1)] -> lane=2 warp=2").isTrivialOver("warp"));
  }

  @Test
  void swappedDimensionsAreNotTrivialTogether() {
    assertFalse(parse("a=[(0,1)] b=[(1,0)] -> a=2 b=2").isTrivialOver("a", "b"));
  }

  @Test
  void badArgumentsNameTheCause() {
    LinearLayout f = identity(4, "i", "o");
    refused("not a power of two", () -> identity(6, "i", "o"));
    refused("4 is out of range", () -> f.apply(4));
    refused("no dimension 'k'", () -> f.apply(Map.of("k", 1L)));
    refused("cannot compose", () -> f.compose(identity(2, "o", "p")));
    refused("lacks elements", () -> f.invertAndCompose(strided(2, 2, "i", "o")));
    refused("cannot reshape", () -> f.reshapeIns(new Dim("i", 8)));
    refused("distinct names", () -> f.withInput("i"));
    refused("2^62", () -> strided(1L << 40, 1L << 40, "i", "o"));
    refused("cannot read 'x'", () -> parse("a=[1,x] -> o=2"));
    refused("not a linear layout", () -> LinearLayout.of(Distribution.split(2, 0, 6)));
  }
}
