package dev.tartan.internal.exec.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NativeMemory;
import dev.tartan.internal.EinsumHandle;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.WorldHandle;
import dev.tartan.internal.composite.calibration.Probe;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.Planner;
import dev.tartan.plan.internal.program.Action;
import dev.tartan.plan.internal.program.Finish;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.program.Script;
import dev.tartan.plan.internal.program.Stage;
import dev.tartan.plan.internal.program.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Every stage of every candidate plan stays within the memory that the plan shows for it. Embedded
 * ranks share one pool, so its peak is held against the sum of their figures.
 */
class StageMemoryTest {
  private static final boolean THOROUGH = Boolean.parseBoolean(System.getenv("TARTAN_SLOW_TESTS"));

  private static final List<Function<World, Einsum>> EINSUMS =
      List.of(
          world -> Einsum.of("ik,kj->ij", dense(world, 240, 480), dense(world, 480, 300)),
          world ->
              Einsum.of(
                  "ab,bc,cd->ad",
                  dense(world, 120, 100),
                  dense(world, 100, 120).astype(DType.FLOAT32),
                  dense(world, 120, 100)),
          world ->
              Einsum.of("ki,kj->ij", dense(world, 120, 200), dense(world, 120, 200))
                  .mask(Elementwise.less(dense(world, 200, 200), 0.5))
                  .plus(2, dense(world, 200, 200).resplit(1))
                  .distributed(Distribution.split(world.size(), 0, 200, 200)),
          world ->
              Einsum.of("ij->ji", Elementwise.maximum(dense(world, 300, 200).sub(0.6), 0))
                  .distributed(Distribution.split(world.size(), 0, 200, 300))
                  .sparseOutput(),
          world ->
              Einsum.of("ij->iij", dense(world, 40, 60))
                  .mask(Elementwise.less(dense(world, 40, 40, 60), 0.5).resplit(2))
                  .distributed(Distribution.split(world.size(), 0, 40, 40, 60)),
          world -> Einsum.of("ik,kj->ij", sparse(world, 2000, 10_000), dense(world, 2000, 24)),
          world -> Einsum.of("ki,kj->ij", sparse(world, 2000, 10_000), dense(world, 2000, 24)),
          world ->
              Einsum.of("ik,kj->ij", sparse(world, 2000, 8_000), sparse(world, 2000, 9_000))
                  .plus(1, sparse(world, 2000, 7_000)),
          world -> Einsum.of("ik,jk->ij", sparse(world, 2000, 600), sparse(world, 2000, 30_000)),
          world ->
              Einsum.of("ik,kj->ij", dense(world, 600, 60), dense(world, 60, 600))
                  .mask(sparse(world, 600, 12_000)));

  private final Set<Object> verbs = ConcurrentHashMap.newKeySet();
  private final List<String> excesses = new ArrayList<>();

  @Test
  void noStageTakesMoreThanItsPrice() {
    for (int ranks : THOROUGH ? new int[] {1, 2, 3, 4} : new int[] {2}) {
      World.run(ranks, world -> EINSUMS.forEach(einsum -> measureCandidates(world, einsum)));
      System.setProperty("tartan.reproducible", "true");
      try {
        World.run(ranks, world -> measureCandidates(world, StageMemoryTest::longSums));
      } finally {
        System.clearProperty("tartan.reproducible");
      }
    }
    assertEquals("", String.join("\n", excesses));
    Set<Object> untried = new HashSet<>(List.of(Step.Verb.values()));
    untried.addAll(List.of(Finish.Verb.values()));
    untried.removeAll(verbs);
    assertEquals(Set.of(), untried);
  }

  private void measureCandidates(World world, Function<World, Einsum> making) {
    List<Program> plans;
    try (Scope _ = world.scope()) {
      plans = Planner.candidates(((Program) making.apply(world).plan()).problem());
    }
    assertFalse(plans.isEmpty());
    for (Program plan : plans) {
      // Fresh operands remember no copy, transpose or row pointers.
      try (Scope _ = world.scope()) {
        EinsumHandle einsum = (EinsumHandle) making.apply(world);
        List<Value> operands = einsum.operands();
        Arguments arguments = new Arguments(einsum.contract(), operands);
        Evaluation evaluation = new Evaluation(arguments, plan, new Gauge(world, plan));
        Operation.run(arguments.world, operands, evaluation::run);
      }
      plan.steps().forEach(step -> note(step.script()));
      note(plan.finish().script());
    }
  }

  private <V> void note(Script<V> script) {
    Stream.of(script.before(), script.eachRound(), script.after())
        .flatMap(List::stream)
        .map(Action::verb)
        .flatMap(Stream::ofNullable)
        .forEach(verbs::add);
  }

  /** Reads the pool's peak since the last lap, while all ranks stand still. */
  private final class Gauge implements Timeline {
    private final World world;
    private final Program plan;
    private final long before;

    /** What was live at the last lap counts in the next peak, even if it is freed at once. */
    private long carried;

    Gauge(World world, Program plan) {
      this.world = world;
      this.plan = plan;
      world.comm().barrier();
      if (world.rank() == 0) {
        NativeMemory.resetPeak();
      }
      this.before = NativeMemory.liveBytes();
      world.comm().barrier();
    }

    @Override
    public void lap(Stage stage) {
      world.comm().barrier();
      if (world.rank() == 0) {
        long peak = (NativeMemory.peakBytes() - before) / world.size();
        long live = (NativeMemory.liveBytes() - before) / world.size();
        long taken = peak > carried ? peak : live;
        if ((double) taken > stage.peakBytes()) {
          excesses.add(taken + " bytes in " + stage + " of\n" + plan);
        }
        NativeMemory.resetPeak();
        carried = live;
      }
      world.comm().barrier();
    }
  }

  private static Einsum longSums(World world) {
    return Einsum.of("ki,kj->ij", dense(world, 8192, 48), dense(world, 8192, 48));
  }

  private static Tensor dense(World world, long... shape) {
    return world.split(0).random(shape[0]).uniform(shape);
  }

  private static Tensor sparse(World world, long side, long entries) {
    Probe probe = new Probe("ij->", Map.of('i', side, 'j', side), Map.of(0, entries));
    return TensorHandle.tensor(probe.operands(WorldHandle.ranks(world)).getFirst());
  }
}
