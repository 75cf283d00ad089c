package dev.tartan.internal.op;

import dev.tartan.array.internal.sparse.Scalar;
import java.util.List;

/**
 * Gives a tensor a storage. A dense one that becomes sparse leaves out the elements that are the
 * fill; a sparse one that stays so keeps its entries, and takes the fill.
 */
public record Convert(Storage storage, Scalar fill) implements Primitive {
  @Override
  public String name() {
    return storage == Storage.DENSE ? "toDense" : "toSparse";
  }

  @Override
  public List<TensorType> infer(List<TensorType> operands) {
    TensorType x = operands.getFirst();
    return List.of(new TensorType(x.dtype(), x.extents(), storage, fill));
  }
}
