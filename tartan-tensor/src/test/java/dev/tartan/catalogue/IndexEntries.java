package dev.tartan.catalogue;

import static dev.tartan.catalogue.Operand.INTEGERS;
import static dev.tartan.catalogue.Operand.MASK;
import static dev.tartan.catalogue.Operand.MATRIX;
import static dev.tartan.catalogue.Operand.POSITIONS;
import static dev.tartan.catalogue.Operand.ROW;
import static dev.tartan.catalogue.Operation.op;

import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import java.util.List;

/** The ways to read and replace parts of a tensor. An index alone is applied to the operand. */
final class IndexEntries {

  static final List<Operation> ALL =
      List.of(
          op("Index.all", _ -> Index.all()),
          op("Index.newAxis", _ -> Index.newAxis()),
          op("Index.ellipsis", _ -> Index.ellipsis()),
          op("Index.at", _ -> Index.at(-2)),
          op("Index.range", _ -> Index.range(1, 4)),
          op("Index.range empty", _ -> Index.range(3, 3)),
          op("Index.range step", _ -> Index.range(4, 0, -2)),
          op("Index.from", _ -> Index.from(2)),
          op("Index.from step", _ -> Index.from(1, 2)),
          op("Index.to", _ -> Index.to(-1)),
          op("Index.step", _ -> Index.step(-1)),
          op("Index.of positions", MATRIX, POSITIONS, (_, at) -> Index.of(at)),
          op("Index.of mask", MATRIX, MASK, (_, mask) -> Index.of(mask)),
          op("Index.of text", _ -> Index.of("None, ..., 2")),
          op("Index.of columns", MATRIX, POSITIONS, (_, at) -> Index.of(Index.all(), Index.of(at))),
          op("Indexing.get", x -> Indexing.get(x, "1:4, 1::2")),
          op(
              "Indexing.get pairs",
              MATRIX,
              POSITIONS,
              POSITIONS,
              (x, i, j) -> Indexing.get(x, Index.of(i), Index.of(j))),
          op("Indexing.with", MATRIX, ROW, (x, v) -> Indexing.with(x, Index.of("::2, ::-1"), v)),
          op(
              "Indexing.with positions",
              MATRIX,
              POSITIONS,
              MATRIX,
              (x, at, v) -> Indexing.with(x, Index.of(at), v)),
          op(
              "Indexing.with mask",
              MATRIX,
              MASK,
              (x, mask) -> Indexing.with(x, Index.of(mask), 0.5)),
          op("Indexing.with long", x -> Indexing.with(x, Index.of("3, 1"), 1)),
          op(
              "Indexing.scatter",
              MATRIX,
              POSITIONS,
              MATRIX,
              (x, at, v) -> Indexing.scatter(x, Index.of(at), v, Monoid.SUM)),
          op(
              "Indexing.scatter slice",
              MATRIX,
              ROW,
              (x, v) -> Indexing.scatter(x, Index.to(3), v, Monoid.MAX)),
          op("Indexing.oneHot", INTEGERS, labels -> Indexing.oneHot(labels, 5)),
          op("Indexing.oneHot typed", POSITIONS, labels -> Indexing.oneHot(labels, 4, DType.INT8)),
          op("Indexing.take", MATRIX, POSITIONS, (x, at) -> Indexing.take(x, at, 0)),
          op("Indexing.take columns", MATRIX, INTEGERS, (x, at) -> Indexing.take(x, at, 1)),
          op(
              "Indexing.takeAlongAxis",
              MATRIX,
              INTEGERS,
              (x, at) -> Indexing.takeAlongAxis(x, at, 0)),
          op(
              "Indexing.takeAlongAxis columns",
              MATRIX,
              INTEGERS,
              (x, at) -> Indexing.takeAlongAxis(x, at, 1)),
          op(
              "Indexing.putAlongAxis",
              MATRIX,
              INTEGERS,
              MATRIX,
              (x, at, v) -> Indexing.putAlongAxis(x, at, v, 0)));

  private IndexEntries() {}
}
