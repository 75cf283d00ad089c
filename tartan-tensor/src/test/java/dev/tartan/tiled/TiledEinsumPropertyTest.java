package dev.tartan.tiled;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Einsum;
import dev.tartan.Tensor;
import dev.tartan.Tiled;
import dev.tartan.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Random einsums of random tiled and dense tensors give what the dense ones do. */
class TiledEinsumPropertyTest {
  /** Capitals and small letters are two kinds of axis. */
  private static final List<String> SPECS =
      List.of(
          "abcd,cdIJ->abIJ",
          "abcd,cdef->abef",
          "abcd,abcd->",
          "abcd,cd->ab",
          "abcd,bd->ac",
          "abIJ,abIK->JK",
          "ab,bc->ac",
          "ab,cb->ac",
          "ab,ab->ab",
          "ab,ba->",
          "ab,b->a",
          "ab,b->ab",
          "aI,bJ->abIJ",
          "ab,cd->acbd",
          "abc,bcd->ad",
          "abc,abc->a",
          "Iab,Ibc->Iac",
          "aIb,bJc->aIJc",
          "abc,c->ba",
          "abc,dc->d",
          "aa->",
          "aa->a",
          "abab->",
          "abcb->ac",
          "abc->a",
          "abcd->dcab",
          "abc->cb",
          "aab,bc->ac",
          "ab,bc,cd->ad",
          "ab,bc,ca->",
          "ab,bIc,cd->aId",
          "Ia,ab,Jb->IJ",
          "ab,aI,bJ->IJ",
          "abc,ad,be,cf->def",
          "ab,ac,ad->bcd");

  @Test
  void einsumsEqualTheDenseOnes() {
    Sample.sweep(14, TiledEinsumPropertyTest::check);
  }

  private static void check(World world, Random random) {
    String spec = SPECS.get(random.nextInt(SPECS.size()));
    int most = spec.length() > 11 ? 9 : 18;
    Sample.Space small = Sample.Space.random(random, most);
    Sample.Space capital = Sample.Space.random(random, most);
    List<Tensor> tiled = new ArrayList<>();
    List<Tensor> dense = new ArrayList<>();
    List<Sample.Space> last = List.of();
    for (String term : spec.substring(0, spec.indexOf('-')).split(",", -1)) {
      List<Sample.Space> spaces =
          term.chars().mapToObj(c -> Character.isUpperCase(c) ? capital : small).toList();
      if (spaces.equals(last) && random.nextInt(3) < tiled.size()) {
        tiled.add(tiled.getLast());
        dense.add(dense.getLast());
      } else {
        Sample sample = Sample.random(world, random, spaces);
        tiled.add(!tiled.isEmpty() && random.nextInt(5) == 0 ? sample.dense() : sample.tiled());
        dense.add(sample.dense());
      }
      last = spaces;
    }
    Tensor expected = Einsum.of(spec, dense).evaluate();
    Einsum einsum = Einsum.of(spec, tiled);
    Tensor actual = einsum.evaluate();
    String what = spec + " of " + tiled;
    Sample.assertSame(expected, actual, what);
    assertEquals(einsum.plan().distribution(), actual.distribution(), what);
    if (actual.ndim() > 0) {
      // The symmetry and sectors that were inferred hold exactly.
      Sample.assertSame(expected, Tiled.like(actual).from(expected, 0), what);
      Tensor addend = random.nextBoolean() ? actual : Sample.spread(expected, random);
      Sample.assertSame(expected.mul(-2), einsum.plus(-3, addend).evaluate(), "adding to " + what);
    }
  }
}
