package dev.tartan.catalogue;

import dev.tartan.Einsum;
import dev.tartan.Index;
import dev.tartan.Stencil;
import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One call of a public method, as a function of tensors.
 *
 * @param name the class and method, and then a word or two if the method has several entries
 * @param prepare does what must come before the call, and returns the call
 */
public record Operation(
    String name,
    List<Operand> operands,
    Set<Trait> traits,
    Function<List<Tensor>, Supplier<Object>> prepare) {

  /** The exceptions that the laws make. */
  public enum Trait {
    /** The result describes the distribution. */
    SHOWS_LAYOUT,
    /** The result describes the storage. */
    SHOWS_STORAGE,
    /** An unstored zero annihilates even NaN and infinity. */
    MULTIPLIES
  }

  /** A call with three tensors. */
  public interface Ternary {
    Object apply(Tensor x, Tensor y, Tensor z);
  }

  static Operation of(String name, List<Operand> operands, Function<List<Tensor>, Object> call) {
    return new Operation(name, operands, Set.of(), in -> () -> call.apply(in));
  }

  static Operation op(String name, Function<Tensor, Object> call) {
    return op(name, Operand.MATRIX, call);
  }

  static Operation op(String name, Operand x, Function<Tensor, Object> call) {
    return of(name, List.of(x), in -> call.apply(in.getFirst()));
  }

  static Operation op(String name, Operand x, Operand y, BiFunction<Tensor, Tensor, Object> call) {
    return of(name, List.of(x, y), in -> call.apply(in.get(0), in.get(1)));
  }

  static Operation op(String name, Operand x, Operand y, Operand z, Ternary call) {
    return of(name, List.of(x, y, z), in -> call.apply(in.get(0), in.get(1), in.get(2)));
  }

  /** A call on something that is first made from a matrix, perhaps collectively. */
  static <T> Operation after(String name, Function<Tensor, T> make, Function<T, Object> call) {
    return new Operation(
        name,
        List.of(Operand.MATRIX),
        Set.of(),
        in -> {
          T made = make.apply(in.getFirst());
          return () -> call.apply(made);
        });
  }

  Operation showsLayout() {
    return with(Trait.SHOWS_LAYOUT);
  }

  Operation showsStorage() {
    return with(Trait.SHOWS_STORAGE);
  }

  Operation multiplies() {
    return with(Trait.MULTIPLIES);
  }

  private Operation with(Trait trait) {
    Set<Trait> more = new HashSet<>(traits);
    more.add(trait);
    return new Operation(name, operands, more, prepare);
  }

  /** The class and method, such as {@code Shapes.roll}. */
  public String method() {
    return name.split(" ", 2)[0];
  }

  /** Makes the call. If that only describes work, as an einsum does, this does the work too. */
  public Object apply(List<Tensor> tensors) {
    Tensor first = tensors.getFirst();
    return switch (prepare.apply(tensors).get()) {
      case Einsum einsum -> einsum.evaluate();
      case Index index -> first.get(index);
      case Stencil stencil -> stencil.apply(first);
      case TensorFactory factory -> factory.ones(first.dtype(), first.shape());
      case Object result -> result;
    };
  }

  @Override
  public String toString() {
    return name;
  }
}
