package dev.tartan.internal.exec.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Pattern;
import dev.tartan.array.internal.sparse.Patterns;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.SparseContraction;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.array.internal.sparse.Values;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Formulas;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An elementwise formula on one rank's sparse blocks, which broadcast together.
 *
 * <p>The result stores the positions of every operand of the full shape. The entries of a stretched
 * operand are repeated only where they change the fill, so scaling the rows of a matrix by a sparse
 * column costs the matrix's entries, not its rows times its width.
 */
final class Overlay {
  private final ElementMap map;
  private final List<SparseBlock> blocks;
  private final List<Scalar> fills;
  private final long[] shape;
  private final int[] stretched;
  private final Scalar fill;

  /** Whether an operand is stretched goes by the whole tensors' shapes, whatever the shards'. */
  Overlay(
      ElementMap map,
      List<SparseBlock> blocks,
      List<Scalar> fills,
      Scalar fill,
      long[] shape,
      List<Boolean> isStretched) {
    this.map = map;
    this.blocks = blocks;
    this.fills = fills;
    this.shape = shape;
    this.stretched = IntStream.range(0, blocks.size()).filter(isStretched::get).toArray();
    this.fill = fill;
  }

  Scalar fill() {
    return fill;
  }

  SparseBlock compute() {
    int[] all = AxisLists.range(0, blocks.size());
    List<Pattern> patterns = new ArrayList<>();
    for (int operand : AxisLists.without(all, stretched)) {
      patterns.add(blocks.get(operand).pattern());
    }
    for (int subset = 1; subset < 1 << stretched.length; subset++) {
      int bits = subset;
      int[] members =
          IntStream.range(0, stretched.length)
              .filter(i -> (bits >> i & 1) != 0)
              .map(i -> stretched[i])
              .toArray();
      if (Arrays.stream(members).allMatch(operand -> blocks.get(operand).entries() > 0)) {
        patterns.add(changedBy(members));
      }
    }
    Pattern union =
        patterns.stream()
            .reduce(Patterns::union)
            .orElseGet(() -> SparseBlocks.empty(fill.dtype(), shape).pattern());
    SparseBlock result = new SparseBlock(union, evaluate(union, all));
    boolean annihilates = map.isProduct() && fills.stream().allMatch(Scalar::isZero);
    return annihilates ? withoutAnnihilated(result) : result;
  }

  /** Where these stretched operands all have an entry, and change the fill by themselves. */
  private Pattern changedBy(int[] members) {
    SparseBlock common = commonEntries(members);
    // A zero of the other sign is not worth a row of entries.
    Indices changing = Values.positionsUnequal(evaluate(common.pattern(), members), fill);
    return EntryList.of(common.take(changing)).broadcastTo(shape).toBlock().pattern();
  }

  /** The positions that operands share, with extent 1 along the axes that all of them lack. */
  private SparseBlock commonEntries(int[] members) {
    List<Term> terms = new ArrayList<>();
    int[] spanned = {};
    for (int operand : members) {
      SparseBlock block = blocks.get(operand);
      int[] own = AxisLists.range(0, block.ndim());
      int[] units = Arrays.stream(own).filter(a -> block.tuples().extent(a) == 1).toArray();
      int[] labels =
          Arrays.stream(AxisLists.without(own, units))
              .map(axis -> axis + shape.length - block.ndim())
              .toArray();
      terms.add(Term.of(block.squeezed(units), labels));
      spanned = AxisLists.union(spanned, labels);
    }
    Arrays.sort(spanned);
    EntryList common =
        EntryList.of(SparseContraction.of(terms, spanned, Semiring.OR_AND, DType.BOOL).toSparse());
    for (int axis : AxisLists.without(AxisLists.range(0, shape.length), spanned)) {
      common = common.insertAxis(axis);
    }
    return common.toBlock();
  }

  /** The formula at some positions, where all operands but the members count as their fills. */
  private Strided evaluate(Pattern positions, int[] members) {
    Strided[] values = fills.stream().map(Scalar::toArray).toArray(Strided[]::new);
    for (int operand : members) {
      SparseBlock block = blocks.get(operand);
      if (block.pattern().equals(positions)) {
        values[operand] = block.values();
      } else if (block.entries() > 0) {
        values[operand] = Values.take(block.values(), find(block, positions), fills.get(operand));
      }
    }
    return Formulas.evaluate(map.formula(), values).broadcastTo(positions.count());
  }

  private static Indices find(SparseBlock block, Pattern positions) {
    Tuples tuples = positions.tuples();
    Tuples queries = tuples.select(AxisLists.range(tuples.ndim() - block.ndim(), tuples.ndim()));
    for (int axis = 0; axis < block.ndim(); axis++) {
      if (block.tuples().extent(axis) != queries.extent(axis)) {
        queries = queries.withAxis(axis, 1, Indices.zeros(queries.count(), 1));
      }
    }
    return block.pattern().find(queries);
  }

  /** A product keeps the entries that both factors store, and those that NaN or infinity made. */
  private SparseBlock withoutAnnihilated(SparseBlock product) {
    if (blocks.stream().allMatch(block -> block.pattern().equals(product.pattern()))) {
      return product;
    }
    Indices left = find(blocks.getFirst(), product.pattern());
    Indices right = find(blocks.getLast(), product.pattern());
    Indices nonZero = Indices.of(product.values().as(DType.BOOL).as(DType.INT32));
    // A 0-d factor has become a fill, and counts as stored everywhere.
    boolean scalarLeft = blocks.getFirst().ndim() < Math.min(1, shape.length);
    boolean scalarRight = blocks.getLast().ndim() < Math.min(1, shape.length);
    return product.take(
        Indices.where(
            product.entries(),
            i ->
                nonZero.get(i) != 0
                    || ((scalarLeft || left.get(i) >= 0) && (scalarRight || right.get(i) >= 0))));
  }
}
