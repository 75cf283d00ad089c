package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;

/**
 * Which entries of a contraction's output are wanted: those where the term is not zero, or, if
 * complemented, those where it is. A sparse term's unstored entries are zero.
 *
 * @param term its labels are distinct, and some or all of the output's
 */
public record Mask(Term term, boolean complemented) {

  /** The mask as one more operand, which holds {@code one} wherever the term is not zero. */
  Term.Sparse asFactor(Scalar one) {
    Pattern selected =
        switch (term) {
          case Term.Sparse(SparseBlock block, int[] _) ->
              block.pattern().take(Values.positionsOfNonZeros(block.values()));
          case Term.Dense(Strided array, int[] _) ->
              new Pattern(Tuples.ofLinear(array.shape(), Values.positionsOfNonZeros(array)));
        };
    return Term.of(new SparseBlock(selected, one.toArray(selected.count())), term.labels());
  }

  /** The wanted entries of a result, found in time that follows the result's size alone. */
  SparseBlock filter(Term.Sparse result) {
    Tuples positions = result.block().tuples().select(result.axesOf(term.labels()));
    Strided maskValues =
        switch (term) {
          case Term.Sparse(SparseBlock block, int[] _) ->
              Values.take(
                  block.values(), block.pattern().find(positions), Scalar.zero(block.dtype()));
          case Term.Dense dense -> Values.at(dense.array(), positions);
        };
    Scalar unwanted = Scalar.of(DType.BOOL, complemented ? 1 : 0);
    return result.block().take(Values.positionsUnlike(maskValues.as(DType.BOOL), unwanted));
  }
}
