package dev.tartan.elementwise;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Elementwise;
import dev.tartan.Reductions;
import dev.tartan.Tensor;
import dev.tartan.array.internal.Strided;
import dev.tartan.fixtures.Agreement;
import dev.tartan.fixtures.Fixture;
import dev.tartan.fixtures.Replay;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.composite.Aggregates;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every function and type against NumPy: all cases on one rank, and again on one other count. */
class NumpyParityTest {
  private static final List<Fixture> ELEMENTWISE = Fixture.read("elementwise");
  private static final List<Fixture> REDUCTIONS = Fixture.read("reductions");
  private static final List<Integer> SEVERAL = List.of(2, 3, 4, 7);

  /** The functions that neither library rounds correctly. */
  private static final Set<String> TRANSCENDENTAL =
      Set.of(
          ("acos acosh asin asinh atan atan2 atanh cos cosh exp expm1 hypot log log1p log2 log10"
                  + " logaddexp pow sin sinh tan tanh")
              .split(" "));

  /** Complex functions made of several rounded steps. */
  private static final Set<String> COMPOUND =
      Set.of("abs", "divide", "multiply", "reciprocal", "sign", "sqrt", "square");

  /** NumPy's choice between 0.0 and -0.0 depends on the processor. */
  private static final Set<String> EITHER_ZERO = Set.of("maximum", "minimum", "clip");

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void elementwiseFunctions(int ranks) {
    Replay.check(
        ranks, share(ELEMENTWISE, ranks), NumpyParityTest::elementwise, NumpyParityTest::agreement);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void reductions(int ranks) {
    Replay.check(
        ranks,
        share(REDUCTIONS, ranks),
        NumpyParityTest::reduction,
        fixture ->
            fixture.name().matches(".*(var|std|mean|norm|prod)")
                ? new Agreement(4, !fixture.array(0).dtype().isComplex())
                : Agreement.EXACT);
  }

  @Test
  void onlyFunctionsThatNumpyLacksHaveNoFixtures() {
    Set<String> recorded =
        Stream.concat(ELEMENTWISE.stream(), REDUCTIONS.stream())
            .map(Fixture::name)
            .collect(Collectors.toSet());
    assertEquals(
        Set.of(
            "complex",
            "map",
            "mapLong",
            "mapBlocks",
            "zip",
            "zipLong",
            "sigmoid",
            "erf",
            "softmax",
            "logSoftmax",
            "logsumexp"),
        Stream.of(Elementwise.class, Reductions.class)
            .flatMap(topic -> Arrays.stream(topic.getDeclaredMethods()))
            .filter(method -> Modifier.isPublic(method.getModifiers()))
            .map(Method::getName)
            .filter(name -> !recorded.contains(name) && !name.startsWith("lambda$"))
            .collect(Collectors.toSet()));
  }

  private static List<Fixture> share(List<Fixture> all, int ranks) {
    return IntStream.range(0, all.size())
        .filter(i -> ranks == 1 || SEVERAL.get(i % SEVERAL.size()) == ranks)
        .mapToObj(all::get)
        .toList();
  }

  private static Agreement agreement(Fixture fixture) {
    boolean complex =
        fixture.arguments().stream().anyMatch(a -> a instanceof Strided s && s.dtype().isComplex());
    String name = fixture.name();
    boolean rounded = TRANSCENDENTAL.contains(name) || (complex && COMPOUND.contains(name));
    return new Agreement(!rounded ? 0 : complex ? 16 : 4, !EITHER_ZERO.contains(name));
  }

  private static List<Tensor> elementwise(Fixture fixture, List<Object> arguments) {
    if (fixture.name().equals("astype")) {
      return List.of(((Tensor) arguments.getFirst()).astype(fixture.dtype(1)));
    }
    return List.of(call(Elementwise.class, fixture.name(), arguments.toArray()));
  }

  private static List<Tensor> reduction(Fixture fixture, List<Object> arguments) {
    Tensor x = (Tensor) arguments.getFirst();
    String name = fixture.name();
    return List.of(
        switch (name) {
          case "cumulativeSum" -> Reductions.cumulativeSum(x, fixture.integer(1), fixture.flag(2));
          case "cumulativeProd" ->
              Reductions.cumulativeProd(x, fixture.integer(1), fixture.flag(2));
          case "diff" -> Reductions.diff(x, fixture.integer(1), fixture.integer(2));
          case "dot" ->
              TensorHandle.tensor(
                  Aggregates.dot(
                      TensorHandle.value(x),
                      TensorHandle.value((Tensor) arguments.get(1)),
                      true,
                      false,
                      fixture.integer(2)));
          case "norm" ->
              TensorHandle.tensor(
                  Aggregates.norm(TensorHandle.value(x), fixture.flag(2), fixture.ints(1)));
          case "var", "std", "nanvar", "nanstd" ->
              fixture.flag(2)
                  ? call(Reductions.class, name, x, fixture.number(3), true, fixture.ints(1))
                  : call(Reductions.class, name, x, fixture.ints(1));
          default ->
              fixture.flag(2)
                  ? call(Reductions.class, name, x, true, fixture.ints(1))
                  : call(Reductions.class, name, x, fixture.ints(1));
        });
  }

  /** Calls the overload that a user's code with these arguments would. */
  private static Tensor call(Class<?> topic, String name, Object... arguments) {
    Class<?>[] types =
        Arrays.stream(arguments).map(each -> parameterType(topic, each)).toArray(Class<?>[]::new);
    try {
      return (Tensor) topic.getMethod(name, types).invoke(null, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException thrown ? thrown : new RuntimeException(e);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  private static Class<?> parameterType(Class<?> topic, Object argument) {
    return switch (argument) {
      case Tensor _ -> Tensor.class;
      case Number _ -> topic == Elementwise.class ? Number.class : double.class;
      case Boolean _ -> boolean.class;
      default -> argument.getClass();
    };
  }
}
