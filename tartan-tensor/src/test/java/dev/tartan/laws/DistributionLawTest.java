package dev.tartan.laws;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.catalogue.Catalogue;
import dev.tartan.catalogue.Operation;
import dev.tartan.catalogue.Operation.Trait;
import dev.tartan.catalogue.Outcome;
import dev.tartan.catalogue.Outcome.Slack;
import dev.tartan.catalogue.Setting;
import dev.tartan.catalogue.Spread;
import dev.tartan.catalogue.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Law 1: every operation gives, on any ranks and mesh, what it gives on one rank. */
class DistributionLawTest {
  private static final int[] RANKS = {1, 2, 3, 4, 7};

  @Test
  void distributionChangesOnlyRounding() {
    Sweep sweep = new Sweep("law 1");
    for (Operation operation : Catalogue.ALL) {
      if (!operation.traits().contains(Trait.SHOWS_LAYOUT)) {
        check(operation, sweep);
      }
    }
    sweep.assertNoFaults();
  }

  private static void check(Operation operation, Sweep sweep) {
    SplittableRandom random = new SplittableRandom(operation.name().hashCode());
    Map<Setting, Outcome> alone = new HashMap<>();
    for (int ranks : RANKS) {
      List<Setting> all = settings(operation, ranks, random);
      List<Setting> settings =
          Sweep.THOROUGH ? all : sample(all, operation.name().hashCode() + ranks);
      List<Outcome> expected =
          settings.stream()
              .map(setting -> new Setting(setting.dtype(), setting.storage(), Spread.WHOLE))
              .map(whole -> alone.computeIfAbsent(whole, _ -> run(operation, whole, World.local())))
              .toList();
      sweep.run(
          operation.name(),
          ranks,
          world -> {
            for (int i = 0; i < settings.size(); i++) {
              Outcome actual = run(operation, settings.get(i), world);
              sweep.note(
                  operation.name(),
                  settings.get(i) + " on " + ranks,
                  actual.differenceFrom(expected.get(i), Slack.NORMWISE));
            }
          });
    }
  }

  private static Outcome run(Operation operation, Setting setting, World world) {
    List<Tensor> operands = setting.operands(operation, world);
    return Outcome.of(() -> operation.apply(operands));
  }

  /**
   * Every spread, dense and sparse, on 4 ranks, where a mesh can have two real axes; and a sample
   * on the others. Elementwise functions all move data in one way, so each gets only a sample.
   */
  private static List<Setting> settings(Operation operation, int ranks, SplittableRandom random) {
    boolean all = ranks == 4 && !operation.name().startsWith("Elementwise.");
    List<Setting> settings = new ArrayList<>();
    for (Spread spread : Spread.values()) {
      for (Storage storage : List.of(Storage.DENSE, Storage.SPARSE)) {
        if (all || random.nextInt(12) == 0) {
          settings.add(new Setting(DType.FLOAT64, storage, spread));
        }
      }
    }
    DType dtype = Sweep.any(DType.values(), random);
    // As booleans the matrices are singular, which leaves their factors arbitrary.
    if (dtype != DType.BOOL || !operation.name().startsWith("Linalg.")) {
      settings.add(
          new Setting(
              dtype, Sweep.any(Storage.values(), random), Sweep.any(Spread.values(), random)));
    }
    return settings;
  }

  /** A named mesh, and one in twelve of the others, but at least one. */
  private static List<Setting> sample(List<Setting> settings, int seed) {
    Setting named = new Setting(DType.FLOAT64, Storage.DENSE, Spread.NAMED_ROWS);
    int period = Math.min(12, settings.size());
    return IntStream.range(0, settings.size())
        .filter(i -> settings.get(i).equals(named) || i % period == Math.floorMod(seed, period))
        .mapToObj(settings::get)
        .toList();
  }
}
