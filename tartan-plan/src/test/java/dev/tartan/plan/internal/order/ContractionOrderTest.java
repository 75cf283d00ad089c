package dev.tartan.plan.internal.order;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.plan.internal.order.ContractionOrder.Pair;
import dev.tartan.testkit.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ContractionOrderTest {

  /** A network with a flop count written apart from the search's. */
  private static final class Problem {
    final int[][] operands;
    final int[] output;
    final double[] extents;

    Problem(int[][] operands, int[] output, double[] extents) {
      this.operands = operands;
      this.output = output;
      this.extents = extents;
    }

    ContractionOrder find() {
      return ContractionOrder.find(operands, output, extents);
    }

    Map<Integer, Set<Integer>> tensors() {
      Map<Integer, Set<Integer>> tensors = new HashMap<>();
      for (int[] operand : operands) {
        tensors.put(tensors.size(), Arrays.stream(operand).boxed().collect(Collectors.toSet()));
      }
      return tensors;
    }

    /** Contracts two tensors into the one numbered {@code made}, and returns the flops. */
    double step(Map<Integer, Set<Integer>> tensors, Pair pair, int made) {
      Set<Integer> involved = new HashSet<>(tensors.remove(pair.left()));
      involved.addAll(tensors.remove(pair.right()));
      Set<Integer> kept = Arrays.stream(output).boxed().collect(Collectors.toSet());
      tensors.values().forEach(kept::addAll);
      kept.retainAll(involved);
      tensors.put(made, kept);
      double space = involved.stream().mapToDouble(l -> extents[l]).reduce(1, (x, y) -> x * y);
      return kept.equals(involved) ? space : 2 * space;
    }

    double replay(List<Pair> pairs) {
      Map<Integer, Set<Integer>> tensors = tensors();
      double flops = 0;
      for (int s = 0; s < pairs.size(); s++) {
        flops += step(tensors, pairs.get(s), operands.length + s);
      }
      assertEquals(1, tensors.size());
      return flops;
    }

    double fewestFlops(Map<Integer, Set<Integer>> tensors) {
      double best = tensors.size() == 1 ? 0 : Double.POSITIVE_INFINITY;
      for (int a : tensors.keySet()) {
        for (int b : tensors.keySet()) {
          if (a < b) {
            Map<Integer, Set<Integer>> rest = new HashMap<>(tensors);
            best = Math.min(best, step(rest, new Pair(a, b), a) + fewestFlops(rest));
          }
        }
      }
      return best;
    }
  }

  private static Problem randomProblem(Random random, int operandCount, int labels) {
    int[][] operands = new int[operandCount][];
    Arrays.setAll(operands, _ -> random.ints(random.nextInt(4), 0, labels).toArray());
    int[] output =
        Arrays.stream(operands)
            .flatMapToInt(Arrays::stream)
            .distinct()
            .filter(_ -> random.nextInt(5) == 0)
            .toArray();
    return new Problem(operands, output, random.ints(labels, 1, 9).asDoubleStream().toArray());
  }

  @Test
  void fewOperandsGetTheFewestFlops() {
    Random random = new Random(7);
    for (int i = 0; i < 200; i++) {
      Problem problem = randomProblem(random, 1 + random.nextInt(6), 7);
      ContractionOrder order = problem.find();
      assertEquals(problem.fewestFlops(problem.tensors()), order.flops(), "case " + i);
      assertEquals(problem.replay(order.pairs()), order.flops(), "case " + i);
    }
  }

  @Test
  void theTextbookMatrixChainCosts15125Multiplications() {
    int[][] chain = IntStream.range(0, 6).mapToObj(i -> new int[] {i, i + 1}).toArray(int[][]::new);
    double[] extents = {30, 35, 15, 5, 10, 20, 25};
    assertEquals(2 * 15_125, ContractionOrder.find(chain, new int[] {0, 6}, extents).flops());
  }

  @Test
  void manyOperandsGetAValidOrderThatRepeats() {
    Random random = new Random(8);
    for (int i = 0; i < 10; i++) {
      Problem problem = randomProblem(random, 13 + random.nextInt(60), 90);
      ContractionOrder order = problem.find();
      assertEquals(problem.replay(order.pairs()), order.flops(), 1e-12 * order.flops());
      assertEquals(order, problem.find());
    }
  }

  @Test
  void benchmarkNetworksCostAtMostTwiceThePublishedFlops() throws IOException {
    List<String> lines = Files.readAllLines(SharedData.path("contractions/einsum_benchmark.tsv"));
    assertEquals(5, lines.size());
    for (String line : lines.subList(1, lines.size())) {
      String[] columns = line.split("\t", -1);
      Problem problem = parse(columns[6], columns[7]);
      double ratio =
          problem.replay(problem.find().pairs()) / Math.pow(10, Double.parseDouble(columns[4]));
      System.out.printf("%s: %.2f times the published flops%n", columns[0], ratio);
      assertTrue(ratio <= 2, columns[0] + " costs " + ratio + " times the published flops");
    }
  }

  private static Problem parse(String spec, String shapes) {
    String[] sides = spec.split("->", -1);
    List<Integer> letters = new ArrayList<>(sides[0].codePoints().distinct().boxed().toList());
    int[][] operands =
        Arrays.stream(sides[0].split(",", -1))
            .map(term -> term.codePoints().map(letters::indexOf).toArray())
            .toArray(int[][]::new);
    double[] extents = new double[letters.size()];
    String[] shapeList = shapes.split(",", -1);
    for (int operand = 0; operand < operands.length; operand++) {
      String[] sizes = shapeList[operand].split("x", -1);
      for (int axis = 0; axis < operands[operand].length; axis++) {
        extents[operands[operand][axis]] = Double.parseDouble(sizes[axis]);
      }
    }
    return new Problem(operands, sides[1].codePoints().map(letters::indexOf).toArray(), extents);
  }
}
