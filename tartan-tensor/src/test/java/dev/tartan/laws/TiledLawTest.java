package dev.tartan.laws;

import dev.tartan.Tensor;
import dev.tartan.Tiled;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.catalogue.Catalogue;
import dev.tartan.catalogue.Operation;
import dev.tartan.catalogue.Outcome;
import dev.tartan.catalogue.Setting;
import dev.tartan.catalogue.Spread;
import dev.tartan.catalogue.Storage;
import dev.tartan.layout.internal.tiles.TileGrid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Law 2 for tiles: each operation gives the dense result, or a refusal that names toDense. */
class TiledLawTest {
  @Test
  void everyOperationWorksOrNamesToDense() {
    Sweep sweep = new Sweep("tiled storage");
    for (Operation operation : Catalogue.ALL) {
      if (operation.traits().stream().allMatch(trait -> trait == Operation.Trait.MULTIPLIES)) {
        for (int ranks : Sweep.THOROUGH ? List.of(1, 3) : List.of(2)) {
          sweep.run(
              operation.name(),
              ranks,
              world -> sweep.note(operation.name(), ranks + " ranks", fault(operation, world)));
        }
      }
    }
    sweep.assertNoFaults();
  }

  private static Optional<String> fault(Operation operation, World world) {
    List<Tensor> dense =
        new Setting(DType.FLOAT64, Storage.DENSE, Spread.WHOLE).operands(operation, world);
    Outcome expected = Outcome.of(() -> operation.apply(dense));
    for (int chosen = 1; chosen < 1 << dense.size() && expected.refusal().isEmpty(); chosen++) {
      List<Tensor> mixed = new ArrayList<>();
      for (Tensor operand : dense) {
        mixed.add(
            ((chosen >> mixed.size()) & 1) == 0 || operand.ndim() == 0 ? operand : tiled(operand));
      }
      Outcome actual = Outcome.of(() -> operation.apply(mixed));
      boolean refused =
          actual
              .refusal()
              .filter(e -> String.valueOf(e.getMessage()).contains("toDense"))
              .isPresent();
      Optional<String> difference =
          refused ? Optional.empty() : actual.differenceFrom(expected, Outcome.Slack.NORMWISE);
      if (difference.isPresent()) {
        return difference;
      }
    }
    return Optional.empty();
  }

  /** Cuts each axis in two, and lists every block. */
  private static Tensor tiled(Tensor dense) {
    long[][] sizes =
        Arrays.stream(dense.shape())
            .mapToObj(n -> LongStream.of(n / 2, n - n / 2).filter(size -> size > 0).toArray())
            .toArray(long[][]::new);
    List<int[]> blocks = new ArrayList<>();
    TileGrid.forEach(
        Arrays.stream(sizes).mapToInt(each -> each.length).toArray(), at -> blocks.add(at.clone()));
    return Tiled.of(dense.shape()).blocks(sizes, blocks.toArray(int[][]::new)).from(dense);
  }
}
