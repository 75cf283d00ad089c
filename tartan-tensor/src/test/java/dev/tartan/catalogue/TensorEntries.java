package dev.tartan.catalogue;

import static dev.tartan.array.DType.BOOL;
import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.INT32;
import static dev.tartan.array.DType.INT64;
import static dev.tartan.array.DType.INT8;
import static dev.tartan.catalogue.Operand.COLUMN;
import static dev.tartan.catalogue.Operand.CUBE;
import static dev.tartan.catalogue.Operand.EMPTY;
import static dev.tartan.catalogue.Operand.INTEGERS;
import static dev.tartan.catalogue.Operand.MASK;
import static dev.tartan.catalogue.Operand.MATRIX;
import static dev.tartan.catalogue.Operand.ROW;
import static dev.tartan.catalogue.Operand.SCALAR;
import static dev.tartan.catalogue.Operand.WIDE;
import static dev.tartan.catalogue.Operation.after;
import static dev.tartan.catalogue.Operation.op;

import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Reductions;
import dev.tartan.Tensor;
import dev.tartan.TensorData;
import dev.tartan.Types;
import dev.tartan.array.NdArray;
import java.util.List;

/** A tensor's own methods, and the elementwise functions and reductions with other parameters. */
final class TensorEntries {

  static final List<Operation> ALL =
      List.of(
          op("Tensor.world", Tensor::world).showsLayout(),
          op("Tensor.dtype", Tensor::dtype),
          op("Tensor.distribution", Tensor::distribution).showsLayout(),
          op("Tensor.shape", Tensor::shape),
          op("Tensor.ndim", Tensor::ndim),
          op("Tensor.extent", x -> x.extent(-1)),
          op("Tensor.size", Tensor::size),
          op("Tensor.isReplicated", Tensor::isReplicated).showsLayout(),
          op("Tensor.splitAxis", Tensor::splitAxis).showsLayout(),
          op("Tensor.local", Tensor::local).showsLayout(),
          op("Tensor.toString", Tensor::toString).showsLayout().showsStorage(),
          op("Tensor.equals", MATRIX, MATRIX, Tensor::equals),
          op("Tensor.add", MATRIX, ROW, Tensor::add),
          op("Tensor.add column", MATRIX, COLUMN, Tensor::add),
          op("Tensor.add double", x -> x.add(0.5)),
          op("Tensor.add long", x -> x.add(3)),
          op("Tensor.sub", MATRIX, ROW, Tensor::sub),
          op("Tensor.sub column", MATRIX, COLUMN, Tensor::sub),
          op("Tensor.sub double", x -> x.sub(0.5)),
          op("Tensor.sub long", x -> x.sub(3)),
          op("Tensor.mul", MATRIX, ROW, Tensor::mul).multiplies(),
          op("Tensor.mul column", MATRIX, COLUMN, Tensor::mul).multiplies(),
          op("Tensor.mul double", x -> x.mul(0.5)),
          op("Tensor.mul long", x -> x.mul(3)),
          op("Tensor.div", MATRIX, ROW, Tensor::div),
          op("Tensor.div column", MATRIX, COLUMN, Tensor::div),
          op("Tensor.div double", x -> x.div(0.5)),
          op("Tensor.div long", x -> x.div(3)),
          op("Tensor.add scalar", MATRIX, SCALAR, Tensor::add),
          op("Tensor.add outer", COLUMN, ROW, Tensor::add),
          op("Tensor.add empty", EMPTY, ROW, Tensor::add),
          op("Tensor.mul scalar", SCALAR, MATRIX, Tensor::mul).multiplies(),
          op("Tensor.mul outer", COLUMN, ROW, Tensor::mul).multiplies(),
          op("Tensor.matmul", MATRIX, WIDE, Tensor::matmul).multiplies(),
          op("Tensor.matmul vector", MATRIX, ROW, Tensor::matmul).multiplies(),
          op("Tensor.matmul batch", CUBE, WIDE, Tensor::matmul).multiplies(),
          op("Tensor.sum", CUBE, x -> x.sum(0, 2)),
          op("Tensor.sum empty", EMPTY, x -> x.sum(0)),
          op("Tensor.sum scalar", SCALAR, x -> x.sum()),
          op("Tensor.mean", CUBE, x -> x.mean(1)),
          op("Tensor.mean empty", EMPTY, x -> x.mean(0)),
          op("Tensor.max", CUBE, x -> x.max(-1, 0)),
          op("Tensor.min", CUBE, x -> x.min(2)),
          op("Tensor.min empty", EMPTY, x -> x.min(1)),
          op("Tensor.reshape", x -> x.reshape(2, -1)),
          op("Tensor.reshape merge", CUBE, x -> x.reshape(6, 4)),
          op("Tensor.reshape part", x -> x.reshape(5, 2, 2)),
          op("Tensor.reshape empty", EMPTY, x -> x.reshape(2, 0, 2)),
          op("Tensor.transpose", CUBE, x -> x.transpose(2, 0, 1)),
          op("Tensor.get", x -> x.get("1:, ::-1")),
          op("Tensor.get items", x -> x.get(Index.at(3), Index.from(1))),
          op("Tensor.with", MATRIX, ROW, (x, v) -> x.with(Index.from(3), v)),
          op("Tensor.astype", x -> x.astype(FLOAT32)),
          op("Tensor.astype integer", x -> x.astype(INT32)),
          op("Tensor.astype bool", x -> x.astype(BOOL)),
          op("Tensor.astype complex", x -> x.astype(COMPLEX128)),
          op("Tensor.isSparse", Tensor::isSparse).showsStorage(),
          op("Tensor.toSparse", Tensor::toSparse),
          op("Tensor.toDense", Tensor::toDense),
          op("Tensor.fill", Tensor::fill).showsStorage(),
          op("Tensor.withFill", x -> x.withFill(0.5)).showsStorage(),
          op("Tensor.withFill long", x -> x.withFill(1L)).showsStorage(),
          op("Tensor.toDouble", SCALAR, Tensor::toDouble),
          after("Tensor.toDouble element", x -> x.get("4, 3"), Tensor::toDouble),
          after("Tensor.toLong", x -> Reductions.countNonzero(x), Tensor::toLong),
          op("Tensor.toDoubleArray", Tensor::toDoubleArray),
          op("Tensor.toLongArray", Tensor::toLongArray),
          op("TensorData.allGather", TensorData::allGather),
          op("TensorData.gather", x -> x.world().fromRank(0, TensorData.gather(x, 0).orElse(null))),
          op("TensorData.offsets", TensorData::offsets).showsLayout(),
          op("TensorData.format", x -> TensorData.format(Elementwise.add(x, 0))),
          op("Elementwise.where mask", MASK, MATRIX, ROW, Elementwise::where),
          op(
              "Elementwise.bitwiseAnd any",
              MATRIX,
              ROW,
              (x, y) -> Elementwise.bitwiseAnd(x.astype(INT8), y.astype(INT64))),
          op("Elementwise.clip above", x -> Elementwise.clip(x, null, 1.5)),
          op("Elementwise.map", x -> Elementwise.map(x, Math::cbrt)),
          op("Elementwise.mapLong", INTEGERS, x -> Elementwise.mapLong(x, Long::reverse)),
          op("Elementwise.zip", MATRIX, ROW, (x, y) -> Elementwise.zip(x, y, Math::max)),
          op(
              "Elementwise.zipLong",
              INTEGERS,
              INTEGERS,
              (x, y) -> Elementwise.zipLong(x, y, Long::sum)),
          op("Elementwise.mapBlocks", x -> Elementwise.mapBlocks(x, NdArray::real)),
          op("Reductions.argmax axes", CUBE, x -> Reductions.argmax(x, 0, 2)),
          op("Reductions.cumulativeSum", x -> Reductions.cumulativeSum(x, 0)),
          op("Reductions.cumulativeSum initial", x -> Reductions.cumulativeSum(x, 1, true)),
          op("Reductions.cumulativeProd", x -> Reductions.cumulativeProd(x, 1)),
          op("Reductions.cumulativeProd initial", x -> Reductions.cumulativeProd(x, 0, true)),
          op("Reductions.diff twice", x -> Reductions.diff(x, 2, 0)),
          op("Types.canCast", x -> Types.canCast(x.dtype(), FLOAT32)),
          op("Types.resultType", x -> Types.resultType(x.dtype(), INT32)),
          op("Types.finfo", x -> Types.finfo(x.dtype())),
          op("Types.iinfo", INTEGERS, x -> Types.iinfo(x.dtype())));

  private TensorEntries() {}
}
