package dev.tartan.catalogue;

import static dev.tartan.catalogue.Operand.MATRIX;
import static dev.tartan.catalogue.Operand.ROW;
import static dev.tartan.catalogue.Operand.WIDE;
import static dev.tartan.catalogue.Operation.after;
import static dev.tartan.catalogue.Operation.op;

import dev.tartan.RecordTensor;
import dev.tartan.Tensor;
import dev.tartan.array.RecordSemiring;
import java.util.List;

/** Tensors of records: a number with its double, which add and multiply field by field. */
final class RecordEntries {
  /** Public, so that an outcome can take it apart. */
  public record Pair(double value, double twice) {}

  private static final Pair ZERO = new Pair(0, 0);
  private static final RecordSemiring<Pair> RING =
      RecordSemiring.of(
          "pairs",
          ZERO,
          (x, y) -> new Pair(x.value + y.value, x.twice + y.twice),
          new Pair(1, 1),
          (x, y) -> new Pair(x.value * y.value, x.twice * y.twice));

  static final List<Operation> ALL =
      List.of(
          op("RecordTensor.of", x -> pairs(x).fields()),
          op(
                  "RecordTensor.einsum",
                  MATRIX,
                  WIDE,
                  (x, y) -> RecordTensor.einsum("ik,kj->ij", RING, pairs(x), pairs(y)).fields())
              .multiplies(),
          after("RecordTensor.field", RecordEntries::pairs, x -> x.field("twice")),
          after("RecordTensor.fields", RecordEntries::pairs, RecordTensor::fields),
          after("RecordTensor.shape", RecordEntries::pairs, RecordTensor::shape),
          after("RecordTensor.isSparse", RecordEntries::pairs, RecordTensor::isSparse)
              .showsStorage(),
          after("RecordTensor.fill", RecordEntries::pairs, RecordTensor::fill).showsStorage(),
          after("RecordTensor.toString", RecordEntries::pairs, RecordTensor::toString)
              .showsLayout()
              .showsStorage(),
          op("RecordTensor.get", x -> pairs(x).get(1, -1)),
          op(
              "RecordTensor.map",
              x -> pairs(x).map(Pair.class, p -> new Pair(p.twice, p.value + 1)).fields()),
          op(
              "RecordTensor.zip",
              MATRIX,
              ROW,
              (x, y) -> pairs(x).zip(Pair.class, pairs(y), RING.add().operator()).fields()),
          op("RecordTensor.reduce", x -> pairs(x).reduce(RING.add(), 0).fields()).multiplies(),
          op("RecordTensor.mapFields", x -> pairs(x).mapFields(Tensor::transpose).fields()),
          op("RecordTensor.toSparse", x -> pairs(x).toSparse(ZERO).fields()).showsStorage(),
          op("RecordTensor.toDense", x -> pairs(x).toDense().fields()));

  private RecordEntries() {}

  private static RecordTensor<Pair> pairs(Tensor x) {
    return RecordTensor.of(Pair.class, x, x.add(x));
  }
}
