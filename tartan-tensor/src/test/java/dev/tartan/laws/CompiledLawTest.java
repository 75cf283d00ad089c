package dev.tartan.laws;

import dev.tartan.Compiled;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.catalogue.Catalogue;
import dev.tartan.catalogue.Operation;
import dev.tartan.catalogue.Outcome;
import dev.tartan.catalogue.Setting;
import dev.tartan.catalogue.Spread;
import dev.tartan.catalogue.Storage;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Every operation gives under {@link Compiled} what it gives eagerly, or says why it cannot. */
class CompiledLawTest {
  /** The calls that read elements, or whose shapes depend on them. */
  private static final String UNRECORDABLE =
      "Tensor\\.(local|to(Double|Long).*)|TensorData\\..*|World\\.println.*|Halo\\..*|Krylov\\..*"
          + "|Layouts\\.(?!rebalance).*|Sparse\\.(nnz|local.*|fromCoordinates.*)|TensorFactory\\.(fromLocal|adoptLocal|fromRank|of array).*"
          + "|Sorting\\.(unique|nonzero|flatNonzero).*|Statistics\\.bincount.*|Shapes\\.repeat counts|Index\\.of mask"
          + "|Linalg\\.truncatedSvd by weight|Elementwise\\.mapBlocks|Variable\\..*|Comparisons\\..*|RecordTensor\\.get";

  private static final List<Setting> SETTINGS =
      List.of(
          new Setting(DType.FLOAT64, Storage.DENSE, Spread.CROSSED),
          new Setting(DType.INT32, Storage.DENSE, Spread.CYCLIC),
          new Setting(DType.COMPLEX64, Storage.DENSE, Spread.NAMED_UNEVEN),
          new Setting(DType.FLOAT64, Storage.MIXED, Spread.ROWS));

  @Test
  void recordingChangesOnlyRounding() {
    Sweep sweep = new Sweep("compiled");
    for (Operation operation : Catalogue.ALL) {
      List<Setting> settings =
          Sweep.THOROUGH
              ? SETTINGS
              : List.of(SETTINGS.get(Math.floorMod(operation.name().hashCode(), SETTINGS.size())));
      sweep.run(
          operation.name(),
          2,
          world -> {
            for (Setting setting : settings) {
              sweep.note(
                  operation.name(),
                  setting,
                  compare(operation, setting.operands(operation, world)));
            }
          });
    }
    sweep.assertNoFaults();
  }

  private static Optional<String> compare(Operation operation, List<Tensor> operands) {
    Function<List<Tensor>, List<Tensor>> function =
        in ->
            Outcome.parts(operation.apply(in)).stream()
                .filter(Tensor.class::isInstance)
                .map(Tensor.class::cast)
                .toList();
    Outcome compiled = Outcome.of(() -> described(Compiled.of(function).apply(operands)));
    boolean explains =
        compiled
            .refusal()
            .filter(
                e ->
                    e instanceof IllegalStateException
                        && String.valueOf(e.getMessage()).contains("ompiled"))
            .isPresent();
    return explains && operation.name().matches(UNRECORDABLE)
        ? Optional.empty()
        : compiled.differenceFrom(
            Outcome.of(() -> described(function.apply(operands))), Outcome.Slack.NORMWISE);
  }

  private static List<Object> described(List<Tensor> results) {
    return List.of(results, results.stream().map(Tensor::toString).toList());
  }
}
