package dev.tartan.catalogue;

import static dev.tartan.catalogue.Operand.COLUMN;
import static dev.tartan.catalogue.Operand.CUBE;
import static dev.tartan.catalogue.Operand.EMPTY;
import static dev.tartan.catalogue.Operand.MATRIX;
import static dev.tartan.catalogue.Operand.POSITIONS;
import static dev.tartan.catalogue.Operand.ROW;
import static dev.tartan.catalogue.Operand.SCALAR;
import static dev.tartan.catalogue.Operand.SQUARE;
import static dev.tartan.catalogue.Operand.VECTOR;
import static dev.tartan.catalogue.Operation.op;

import dev.tartan.Fft;
import dev.tartan.Shapes;
import dev.tartan.Shapes.PadMode;
import java.util.List;

/** The ways to rearrange a tensor. */
final class ShapeEntries {
  private static final long[] BEFORE = {2, 0};
  private static final long[] AFTER = {1, 5};

  static final List<Operation> ALL =
      List.of(
          op("Shapes.flatten", CUBE, Shapes::flatten),
          op("Shapes.expandDims", x -> Shapes.expandDims(x, 1)),
          op("Shapes.expandDims scalar", SCALAR, x -> Shapes.expandDims(x, 0)),
          op("Shapes.squeeze", COLUMN, x -> Shapes.squeeze(x)),
          op("Shapes.moveAxis", CUBE, x -> Shapes.moveAxis(x, 0, -1)),
          op("Shapes.swapAxes", CUBE, x -> Shapes.swapAxes(x, 0, 1)),
          op("Shapes.broadcastTo", COLUMN, x -> Shapes.broadcastTo(x, 2, 5, 3)),
          op("Shapes.broadcastArrays", COLUMN, ROW, (x, y) -> Shapes.broadcastArrays(x, y)),
          op("Shapes.meshgrid", VECTOR, ROW, (x, y) -> Shapes.meshgrid(x, y)),
          op("Shapes.meshgridIj", VECTOR, ROW, (x, y) -> Shapes.meshgridIj(x, y)),
          op("Shapes.concat", MATRIX, EMPTY, SQUARE, (x, y, z) -> Shapes.concat(0, x, y, z)),
          op("Shapes.concat columns", MATRIX, COLUMN, (x, y) -> Shapes.concat(1, List.of(x, y))),
          op("Shapes.stack", MATRIX, MATRIX, (x, y) -> Shapes.stack(0, x, y)),
          op("Shapes.stack last", VECTOR, VECTOR, (x, y) -> Shapes.stack(-1, List.of(x, y))),
          op("Shapes.unstack", CUBE, x -> Shapes.unstack(x, 0)),
          op("Shapes.arraySplit", x -> Shapes.arraySplit(x, 2, 0)),
          op("Shapes.flip", x -> Shapes.flip(x)),
          op("Shapes.roll", x -> Shapes.roll(x, 3)),
          op("Shapes.roll rows", x -> Shapes.roll(x, -2, 0)),
          op("Shapes.roll columns", x -> Shapes.roll(x, 1, 1)),
          op("Shapes.tile", x -> Shapes.tile(x, 2, 1, 2)),
          op("Shapes.tile rows", x -> Shapes.tile(x, 2, 1)),
          op("Shapes.repeat", x -> Shapes.repeat(x, 2, 0)),
          op("Shapes.repeat counts", MATRIX, POSITIONS, (x, counts) -> Shapes.repeat(x, counts, 0)),
          op("Shapes.pad", x -> Shapes.pad(x, 1)),
          op("Shapes.pad double", x -> Shapes.pad(x, BEFORE, AFTER, 0.5)),
          op("Shapes.pad long", x -> Shapes.pad(x, BEFORE, AFTER, 1)),
          op("Shapes.pad edge", x -> Shapes.pad(x, BEFORE, AFTER, PadMode.EDGE)),
          op("Shapes.pad reflect", x -> Shapes.pad(x, BEFORE, AFTER, PadMode.REFLECT)),
          op("Shapes.pad symmetric", x -> Shapes.pad(x, BEFORE, AFTER, PadMode.SYMMETRIC)),
          op("Shapes.pad wrap", x -> Shapes.pad(x, BEFORE, AFTER, PadMode.WRAP)),
          op("Shapes.diagonal", CUBE, Shapes::diagonal),
          op("Shapes.diagonal offset", CUBE, x -> Shapes.diagonal(x, -1, 2, 0)),
          op("Shapes.diag", VECTOR, Shapes::diag),
          op("Shapes.diag offset", VECTOR, x -> Shapes.diag(x, 1)),
          op("Shapes.diag matrix", x -> Shapes.diag(x, -1)),
          op("Shapes.tril", Shapes::tril),
          op("Shapes.tril offset", CUBE, x -> Shapes.tril(x, 1)),
          op("Shapes.triu", Shapes::triu),
          op("Shapes.triu offset", x -> Shapes.triu(x, -1)),
          op("Fft.fftshift", x -> Fft.fftshift(x)),
          op("Fft.ifftshift", x -> Fft.ifftshift(x, 0)));

  private ShapeEntries() {}
}
