package dev.tartan.plan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.Planner;
import dev.tartan.plan.internal.Problem;
import dev.tartan.plan.internal.Scenario;
import dev.tartan.plan.internal.cost.Arithmetic;
import dev.tartan.plan.internal.cost.Costs;
import dev.tartan.plan.internal.cost.Machine;
import dev.tartan.plan.internal.cost.Storage;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.program.Stage;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
  private static Problem problem(
      String spec, int ranks, Map<Integer, Long> entries, String letters, long... extents) {
    Map<String, Long> sizes = new HashMap<>();
    for (int i = 0; i < extents.length; i++) {
      sizes.put(letters.substring(i, i + 1), extents[i]);
    }
    Machine machine = new Machine(ranks, 1, Long.MAX_VALUE, Costs.DEFAULT);
    return new Scenario(spec, sizes, entries).on(machine, Arithmetic.FLOAT64);
  }

  private static Problem matmul(int ranks, long m, long n, long k) {
    return problem("ik,kj->ij", ranks, Map.of(), "ijk", m, n, k);
  }

  @ParameterizedTest
  @CsvSource({
    "4096,4096,4096",
    "16384,16384,16384",
    "100000,100000,100000",
    "4096,4096,1048576",
    "1024,1024,4194304",
    "512,512,16777216",
    "65536,65536,1024",
    "65536,65536,4096",
    "262144,262144,512"
  })
  void matmulsOn4096RanksStayNearTheCommunicationBound(long m, long n, long k) {
    Program plan = Planner.plan(matmul(4096, m, n, k));
    double bound = 3 * Math.pow((double) m * (double) n * (double) k / 4096, 2.0 / 3);
    double received = (double) plan.maxBytesReceivedPerRank() / 8;
    assertTrue(received <= 1.5 * bound, () -> received / bound + "\n" + plan);
    assertEquals(2.0 * (double) m * (double) n * (double) k, plan.flops());
  }

  @ParameterizedTest
  @ValueSource(ints = {15, 16, 17, 18, 26})
  void memoryFollowsTheEntriesHoweverManyElementsThereAre(int order) {
    String letters = "abcdefghijklmnopqrstuvwxyz".substring(0, order);
    long[] extents = new long[order];
    Arrays.fill(extents, 1L << 60);
    String spec = letters + "->" + letters.substring(1);
    Program plan = Planner.plan(problem(spec, 4, Map.of(0, 1000L), letters, extents));
    assertFalse(plan.toJson().contains("NaN"), plan::toJson);
    assertTrue(plan.peakBytesPerRank() > 1000 && plan.peakBytesPerRank() < 1 << 20, plan::toString);
  }

  @Test
  void aPlanIsTheSumAndThePeakOfItsStages() {
    Program plan = Planner.plan(problem("ab,bc,cd->ad", 6, Map.of(), "abcd", 900, 20, 800, 30));
    List<Stage> stages = plan.stages();
    assertEquals(stages.stream().mapToDouble(Stage::seconds).sum(), plan.seconds());
    assertTrue(stages.stream().allMatch(s -> s.peakBytes() <= (double) plan.peakBytesPerRank()));
    assertEquals(2.0 * 20 * 800 * 30 + 2.0 * 900 * 20 * 30, plan.flops());
  }

  @Test
  void theChosenPlanIsTheFastestCandidate() {
    Problem problem = matmul(12, 3000, 2000, 1000);
    double fastest =
        Planner.candidates(problem).stream().mapToDouble(Plan::seconds).min().orElseThrow();
    assertEquals(fastest, Planner.plan(problem).seconds());
  }

  @ParameterizedTest
  @CsvSource({"2,100,true", "7,100,true", "2,300,false", "7,300,false"})
  void workOnWholeOperandsIsSharedOnlyIfItRepaysTheWaiting(int ranks, long side, boolean whole) {
    Storage operand = Storage.dense(Distribution.replicated(ranks, side, side), 8, false);
    Problem split = matmul(ranks, side, side, side);
    Program plan =
        Planner.plan(
            Problem.plain(
                split.equation(), List.of(operand, operand), split.arithmetic(), split.machine()));
    assertEquals(whole, plan.distribution().isReplicated(), plan::toString);
    assertEquals(0, plan.maxBytesReceivedPerRank());
  }

  @Test
  void aLongSumMovesOnlyTheSmallResult() {
    Program plan = Planner.plan(problem("ki,kj->ij", 4, Map.of(), "ijk", 64, 64, 1 << 20));
    assertTrue(plan.maxBytesReceivedPerRank() <= 2 * 64 * 64 * 8, plan::toString);
  }

  @Test
  void oneRankNeedsOnlyTheResultAndPackingBuffers() {
    Program plan = Planner.plan(matmul(1, 8192, 8192, 8192));
    assertEquals(0, plan.maxBytesReceivedPerRank());
    assertTrue(plan.peakBytesPerRank() < 8192L * 8192 * 8 * 1.1, plan::toString);
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 64, 4096})
  void aTighterBudgetTradesTimeForMemoryUntilNothingFits(int ranks) {
    Problem problem = matmul(ranks, 32768, 32768, 32768);
    Program free = Planner.plan(problem);
    long resultBytes = 32768L * 32768 * 8 / ranks;
    long budget = resultBytes * 5 / 4 + (16 << 20);
    Program tight = Planner.plan(problem.within(budget));
    assertTrue(tight.peakBytesPerRank() <= budget);
    assertTrue(tight.steps().getFirst().rounds().count() > 1, tight::toString);
    assertTrue(
        free.seconds() < tight.seconds() && tight.seconds() < 2 * free.seconds(), tight::toString);

    Exception refusal =
        assertThrows(IllegalArgumentException.class, () -> Planner.plan(problem.within(1000)));
    Matcher need =
        Pattern.compile("needs (\\d+) bytes.*budget is 1000 bytes")
            .matcher(String.valueOf(refusal.getMessage()));
    assertTrue(need.find(), refusal::getMessage);
    long needed = Long.parseLong(need.group(1));
    assertTrue(resultBytes <= needed);
    assertTrue(Planner.plan(problem.within(needed)).peakBytesPerRank() <= needed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ij,j->i", "ji,j->i"})
  void aBigSparseOperandStaysPut(String spec) {
    Program plan = Planner.plan(problem(spec, 8, Map.of(0, 20_000_000L), "ij", 1 << 20, 1 << 20));
    assertFalse(
        plan.stages().stream().anyMatch(s -> s.kind() == Stage.Kind.MOVE && s.subject() == 0),
        plan::toString);
    assertEquals(Distribution.split(8, 0, 1 << 20), plan.distribution());
  }

  @ParameterizedTest
  @ValueSource(strings = {"ijk,jr,kr->ir", "ij,ir,jr,k->ij"})
  void denseFactorsFuseAroundASparseOperand(String spec) {
    long k = spec.startsWith("ijk") ? 1_000_000 : 1;
    Map<Integer, Long> entries = Map.of(0, 5_000_000L);
    Program plan = Planner.plan(problem(spec, 4, entries, "ijkr", 1_000_000, 1_000_000, k, 16));
    assertTrue(plan.flops() <= 5.0 * 5_000_000 * 16, plan::toString);
    assertTrue(plan.peakBytesPerRank() < 1e9, plan::toString);
  }

  @Test
  void countingTrianglesNeverFormsTheProduct() {
    Map<Integer, Long> entries = Map.of(0, 10_000_000L, 1, 10_000_000L, 2, 10_000_000L);
    Program plan =
        Planner.plan(problem("ij,jk,ik->", 4, entries, "ijk", 100_000, 100_000, 100_000));
    assertEquals(1, plan.steps().size(), plan::toString);
  }

  @Test
  void estimatesTheDensityOfASparseProduct() {
    Map<Integer, Long> entries = Map.of(0, 2_000_000L, 1, 2_000_000L);
    Program plan = Planner.plan(problem("ik,kj->ij", 2, entries, "ijk", 200_000, 200_000, 200_000));
    assertEquals(2e7, plan.steps().getLast().result().storage().entries(), 2e5);
  }

  @Test
  void plansSparseTensorsWhoseSizePasses2To63() {
    long n = 1L << 40;
    Program plan =
        Planner.plan(problem("ijk,kl->ijl", 7, Map.of(0, 999L, 1, 999L), "ijkl", n, n, n, n));
    assertTrue(plan.peakBytesPerRank() < 1 << 20, plan::toString);
  }

  @Test
  void printsEveryStageAsATableAndAsJson() {
    Program plan = Planner.plan(matmul(8, 4096, 4096, 4096));
    for (String part :
        List.of("on 8 ranks", "ik,kj->ij on mesh", "replicate operand 1", "137 Gflop")) {
      assertTrue(plan.toString().contains(part), plan::toString);
    }
    for (String part :
        List.of(
            "\"flops\": 137438953472,",
            "\"seconds\": " + plan.seconds(),
            "\"maxBytesReceivedPerRank\": " + plan.maxBytesReceivedPerRank(),
            "\"peakBytesPerRank\": " + plan.peakBytesPerRank(),
            "\"steps\": [")) {
      assertTrue(plan.toJson().contains(part), plan::toJson);
    }
  }
}
