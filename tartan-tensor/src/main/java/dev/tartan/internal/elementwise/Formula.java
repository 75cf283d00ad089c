package dev.tartan.internal.elementwise;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.move.Alignment;
import dev.tartan.internal.sparse.SparseElementwise;
import dev.tartan.layout.Distribution;
import java.util.List;
import java.util.function.Function;

/**
 * An elementwise function of tensors, with any Java scalars already bound.
 *
 * @param mayFail whether some values make it throw, which only their rank would notice
 * @param isProduct whether it multiplies two tensors, so that an unstored zero annihilates
 * @param bind makes the expression over one array for each tensor, without computing anything
 */
public record Formula(
    String name, boolean mayFail, boolean isProduct, Function<Strided[], Expression> bind) {

  /** Returns the formula of a user's own function. */
  public static Formula user(String name, Function<Strided[], Expression> bind) {
    return new Formula(name, true, false, bind);
  }

  /** Applies the formula to one rank's arrays, which broadcast together, giving a new array. */
  public Strided apply(Strided... values) {
    return Ufunc.evaluate(bind.apply(values));
  }

  /** Applies the formula to tensors of any distribution and storage. Collective. */
  public Tensor over(Tensor... operands) {
    Strided[] shards = new Strided[operands.length];
    for (int i = 0; i < operands.length; i++) {
      if (!(operands[i] instanceof DenseTensor dense)) {
        return SparseElementwise.apply(this, operands);
      }
      shards[i] = dense.shard();
    }
    Expression expression = bind.apply(shards);
    if (lieAlike(operands)) {
      DenseTensor first = (DenseTensor) operands[0];
      RankWorld world = first.world();
      return first.withShard(
          world.size() == 1
              ? Ufunc.evaluate(expression)
              : evaluate(world, first.distribution(), expression));
    }
    Alignment alignment = Alignment.of(List.of(operands));
    RankWorld world = alignment.world();
    Strided out = world.newShard(expression.dtype(), alignment.result());
    Alignment.Kernel kernel =
        (in, window) -> Ufunc.evaluateInto(window, bind.apply(in.toArray(Strided[]::new)));
    run(world, () -> alignment.apply(out, kernel));
    return new DenseTensor(world, alignment.result(), out);
  }

  private Strided evaluate(RankWorld world, Distribution distribution, Expression expression) {
    Strided out = world.newShard(expression.dtype(), distribution);
    run(world, () -> Ufunc.evaluateInto(out, expression));
    return out;
  }

  private void run(RankWorld world, Runnable work) {
    if (mayFail) {
      world.comm().agree(work);
    } else {
      work.run();
    }
  }

  /** Returns whether the shards already line up with the first one, which most calls' do. */
  @SuppressWarnings("ReferenceEquality") // Worlds are identities.
  private static boolean lieAlike(Tensor[] operands) {
    Tensor first = operands[0];
    for (int i = 1; i < operands.length; i++) {
      Tensor other = operands[i];
      if (other.world() != first.world()
          || (other.ndim() > 0 && !other.distribution().equals(first.distribution()))) {
        return false;
      }
    }
    return true;
  }
}
