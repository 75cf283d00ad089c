package dev.tartan.catalogue;

import static dev.tartan.catalogue.Operand.SQUARE;
import static dev.tartan.catalogue.Operand.VECTOR;
import static dev.tartan.catalogue.Operation.after;
import static dev.tartan.catalogue.Operation.op;

import dev.tartan.Einsum;
import dev.tartan.Tensor;
import dev.tartan.Tiled;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Symmetric and block-sparse tensors. They are made from dense ones, whatever the sweep gives. */
final class TiledEntries {
  private static final int[] LABELS = {1, 0, 1, 2};
  private static final Tiled SQUARES = Tiled.of(4, 4);
  private static final Tiled SYMMETRIC = SQUARES.symmetric(0, 1);
  private static final Tiled CONSERVING = SQUARES.sectors(0, 1, LABELS).sectors(1, -1, LABELS);

  static final List<Operation> ALL =
      List.of(
          described("Tiled.of", () -> Tiled.of(4, 4)),
          described("Tiled.symmetric", () -> SQUARES.symmetric(0, 1)),
          described("Tiled.antisymmetric", () -> SQUARES.antisymmetric(0, 1)),
          described("Tiled.hermitian", () -> SQUARES.hermitian(0, 1)),
          described("Tiled.pairExchange", () -> Tiled.of(2, 3, 2, 3).pairExchange(0, 1, 2, 3)),
          described("Tiled.sectors", () -> SQUARES.sectors(0, 1, LABELS)),
          described(
              "Tiled.sectors tuples",
              () -> Tiled.of(2).sectors(0, 1, new int[][] {{0, 1}, {1, 1}})),
          described("Tiled.moduli", () -> CONSERVING.moduli(2)),
          described("Tiled.charge", () -> CONSERVING.charge(1)),
          described(
              "Tiled.blocks",
              () -> SQUARES.blocks(new long[][] {{1, 3}, {4}}, new int[][] {{1, 0}})),
          described("Tiled.labels", () -> Arrays.deepToString(CONSERVING.labels(0))),
          described("Tiled.direction", () -> CONSERVING.direction(1)),
          described("Tiled.totalCharge", () -> Arrays.toString(CONSERVING.totalCharge())),
          described("Tiled.toString", CONSERVING::toString),
          after("Tiled.like", TiledEntries::whole, Tiled::like),
          after("Tiled.isTiled", TiledEntries::whole, Tiled::isTiled),
          after("Tiled.storedSize", TiledEntries::whole, Tiled::storedSize),
          op("Tiled.from", SQUARE, x -> SYMMETRIC.from(x.toDense())),
          op("Tiled.from tolerance", SQUARE, x -> SYMMETRIC.from(x.toDense(), 1e-3)),
          op("Tiled.project", SQUARE, x -> CONSERVING.symmetric(0, 1).project(x.toDense())),
          op("Tiled.fromUnique", VECTOR, x -> Tiled.of(5).fromUnique(x.toDense())),
          op("Tiled.fromEntries", SQUARE, x -> SYMMETRIC.fromEntries(x.toDense().toSparse())),
          op(
              "Tiled.fromFunction",
              x -> SYMMETRIC.fromFunction(x.world(), at -> 3.0 * at[0] + at[1])),
          op(
              "Tiled.fromFunction complex",
              x -> SQUARES.hermitian(0, 1).fromFunction(x.world(), at -> 1, at -> (double) at[0])),
          op("Tiled.zeros", x -> CONSERVING.zeros(x.world(), x.dtype())),
          op("Tiled.symmetrize", SQUARE, x -> Tiled.symmetrize(x.toDense(), 0, 1)),
          op("Tiled.antisymmetrize", SQUARE, x -> Tiled.antisymmetrize(x.toDense(), 0, 1)),
          op(
              "Einsum.symmetrize",
              SQUARE,
              x -> Einsum.of("ij,jk", x, x).denseOutput().symmetrize(0, 1)),
          op(
              "Einsum.antisymmetrize",
              SQUARE,
              x -> Einsum.of("ij,jk", x, x).denseOutput().antisymmetrize(0, 1)));

  private TiledEntries() {}

  private static Operation described(String name, Supplier<Object> call) {
    return op(name, _ -> call.get());
  }

  private static Tensor whole(Tensor x) {
    return Tiled.of(x.shape()).from(x.toDense());
  }
}
