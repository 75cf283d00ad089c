package dev.tartan.internal.exec.contract;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.contract.Contraction;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.SparseContraction;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.internal.exec.common.Temporaries;
import java.util.List;

/** Adds shards of one shape with the semiring's addition. A dense sum is updated in place. */
final class Addends {
  private Addends() {}

  /** Returns beta ⊗ addend ⊕ product. The product is dense if the addend is. */
  static Term add(Term product, Term addend, Arguments arguments) {
    // The zero absorbs even NaN, so the addend is not read.
    if (arguments.beta().sameNumber(arguments.zero())) {
      return product;
    }
    int[] labels = product.labels();
    Strided beta = arguments.beta().toArray();
    if (addend instanceof Term.Dense dense) {
      Contraction.contract(
          dense.array(),
          labels,
          beta,
          new int[0],
          Shards.array(product),
          labels,
          arguments.semiring,
          true);
      return product;
    }
    return Temporaries.freed(
        () -> {
          SparseContraction scaling =
              SparseContraction.of(
                  List.of(addend, Term.of(beta)), labels, arguments.semiring, arguments.dtype);
          Term scaled =
              product instanceof Term.Sparse
                  ? Term.of(scaling.toSparse(), labels)
                  : Term.of(scaling.toDense(), labels);
          return accumulate(product, scaled, arguments);
        });
  }

  /** Returns sum ⊕ more, where both are dense or both sparse. */
  static Term accumulate(Term sum, Term more, Arguments arguments) {
    if (sum instanceof Term.Dense dense) {
      Ufunc.combine(arguments.semiring.add(), dense.array(), Shards.array(more));
      return sum;
    }
    return Term.of(
        SparseBlocks.merge(
            List.of(Shards.block(sum), Shards.block(more)), arguments.semiring.add()),
        sum.labels());
  }
}
