package dev.tartan.layout;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.layout.internal.Box;
import dev.tartan.layout.internal.Stretch;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BoxTest {
  @Test
  void cutsStayWithinTheLimitAndPairTheSameElements() {
    Random random = new Random(8);
    for (int trial = 0; trial < 200; trial++) {
      Box box = new Box(Stream.generate(() -> stretch(random)).limit(1 + trial % 3).toList());
      long limit = 1L << random.nextInt(9);
      List<Long> pairs = new ArrayList<>();
      for (Box part : box.cut(limit, random.nextInt(box.axes().size())).toList()) {
        assertTrue(part.size() <= limit);
        pairs.addAll(pairs(part));
      }
      assertEquals(pairs(box).stream().sorted().toList(), pairs.stream().sorted().toList());
    }
  }

  @Test
  void theSourcesFastAxisIsNotCutThin() {
    Stretch.Side side = new Stretch.Side(0, 0, 1);
    Stretch all = new Stretch(1, 1000, side, side);
    Box first = new Box(List.of(all, all, all)).cut(1 << 16, 0).findFirst().orElseThrow();
    assertEquals(List.of(64L, 1L, 1000L), first.axes().stream().map(Stretch::length).toList());
  }

  private static Stretch stretch(Random random) {
    return new Stretch(
        1 + random.nextInt(3),
        1 + random.nextInt(7),
        new Stretch.Side(20 + random.nextInt(5), 16, -2),
        new Stretch.Side(random.nextInt(5), 9, 1));
  }

  /** Each element's source and target indices, as the digits of one number. */
  private static List<Long> pairs(Box box) {
    List<Long> pairs = List.of(0L);
    for (Stretch axis : box.axes()) {
      List<Long> longer = new ArrayList<>();
      for (long run = 0; run < axis.repeats(); run++) {
        for (long i = 0; i < axis.length(); i++) {
          long digit = 100 * index(axis.source(), run, i) + index(axis.target(), run, i);
          pairs.forEach(pair -> longer.add(10_000 * pair + digit));
        }
      }
      pairs = longer;
    }
    return pairs;
  }

  private static long index(Stretch.Side side, long run, long i) {
    return side.start() + run * side.period() + i * side.step();
  }
}
