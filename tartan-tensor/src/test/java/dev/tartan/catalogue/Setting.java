package dev.tartan.catalogue;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One way to give any operation its operands, with ordinary values. */
public record Setting(DType dtype, Storage storage, Spread spread) {
  /** Makes the operands. Collective. */
  public List<Tensor> operands(Operation operation, World world) {
    List<Tensor> operands = new ArrayList<>();
    for (Operand operand : operation.operands()) {
      int position = operands.size();
      operands.add(storage.of(place(operand.ordinary(dtype, position), position, world), position));
    }
    return operands;
  }

  /** The dense operand at {@code position} with these values. Collective. */
  Tensor place(NdArray whole, int position, World world) {
    return world.distributed(spread.of(world.size(), position, whole.shape())).of(whole);
  }

  @Override
  public String toString() {
    return (dtype + " " + storage + " " + spread).toLowerCase(Locale.ROOT);
  }
}
