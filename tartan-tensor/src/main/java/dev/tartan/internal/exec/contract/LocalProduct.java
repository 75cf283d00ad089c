package dev.tartan.internal.exec.contract;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.contract.Contraction;
import dev.tartan.array.internal.contract.OutputLayout;
import dev.tartan.array.internal.sparse.Mask;
import dev.tartan.array.internal.sparse.SparseContraction;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.plan.internal.program.Step;
import java.util.List;

/** Calls a step's kernel on this rank's shards of its feeds. Nothing here communicates. */
record LocalProduct(Arguments arguments, Step step) {
  /** An array for the dense kernel's result, in the memory order that is quickest to write. */
  Strided allocate(List<Term> fed, long[] shape) {
    if (fed.size() != 2 || step.isMasked()) {
      return Strided.empty(arguments.dtype, shape);
    }
    return OutputLayout.allocate(
        (Term.Dense) fed.get(0),
        (Term.Dense) fed.get(1),
        arguments.dtype,
        shape,
        step.result().labels().toArray(),
        arguments.semiring);
  }

  /** Runs the dense kernel, which sets {@code out} or adds to it. */
  void dense(List<Term> fed, Strided out, boolean accumulate) {
    int[] labels = step.result().labels().toArray();
    Term a = fed.getFirst();
    if (factorCount(fed) == 1) {
      Contraction.contract(
          Shards.array(a), a.labels(), out, labels, arguments.semiring, accumulate);
    } else {
      Term b = fed.get(1);
      Contraction.contract(
          Shards.array(a),
          a.labels(),
          Shards.array(b),
          b.labels(),
          out,
          labels,
          arguments.semiring,
          accumulate);
    }
    if (step.isMasked()) {
      Masks.apply(fed.getLast(), arguments.complemented(), out, arguments.zero());
    }
  }

  /** Runs the sparse kernel, whose result is new and dense, or sparse. */
  Term sparse(List<Term> fed) {
    return sparse(fed, step.result().labels().toArray());
  }

  /** The same, for a result that keeps other labels than the step's. */
  Term sparse(List<Term> fed, int[] labels) {
    SparseContraction contraction =
        SparseContraction.of(
                fed.subList(0, factorCount(fed)), labels, arguments.semiring, arguments.dtype)
            .masked(step.isMasked() ? new Mask(fed.getLast(), arguments.complemented()) : null);
    return step.result().storage().sparse()
        ? Term.of(contraction.toSparse(), labels)
        : Term.of(contraction.toDense(), labels);
  }

  /** Transposes the one dense input. */
  Term view(Term input) {
    int[] labels = step.result().labels().toArray();
    return Term.of(Shards.array(input).transpose(input.axesOf(labels)), labels);
  }

  private int factorCount(List<Term> fed) {
    return fed.size() - (step.isMasked() ? 1 : 0);
  }
}
