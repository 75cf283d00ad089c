package dev.tartan.catalogue;

import static java.util.stream.Collectors.joining;

import dev.tartan.Elementwise;
import dev.tartan.Reductions;
import dev.tartan.Tensor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The elementwise functions and reductions, whose entries follow from their parameters. */
final class RegularEntries {
  private static final Set<Class<?>> PARAMETERS =
      Set.of(Tensor.class, Number.class, double.class, boolean.class, int[].class);

  static final List<Method> METHODS =
      Stream.of(Elementwise.class, Reductions.class)
          .flatMap(owner -> Arrays.stream(owner.getDeclaredMethods()))
          .filter(method -> Modifier.isPublic(method.getModifiers()))
          .filter(method -> PARAMETERS.containsAll(List.of(method.getParameterTypes())))
          .sorted(Comparator.comparing(Method::toString))
          .toList();

  private RegularEntries() {}

  static List<Operation> all() {
    return METHODS.stream().flatMap(RegularEntries::entries).toList();
  }

  private static Stream<Operation> entries(Method method) {
    if (!method.isVarArgs()) {
      return Stream.of(entry(method, ""));
    }
    return method.getParameterCount() == 2
        ? Stream.of(entry(method, ""), entry(method, " axis 0", 0))
        : Stream.of(entry(method, " axis 1", 1));
  }

  private static Operation entry(Method method, String variant, int... axes) {
    String name = method.getName();
    List<Operand> operands = new ArrayList<>();
    for (Class<?> type : method.getParameterTypes()) {
      if (type == Tensor.class) {
        operands.add(name.startsWith("bitwise") ? Operand.INTEGERS : Operand.MATRIX);
      }
    }
    String parameters =
        Arrays.stream(method.getParameterTypes())
            .map(type -> type == Tensor.class ? "x" : type == Number.class ? "2" : "")
            .collect(joining());
    Operation operation =
        Operation.of(
            "%s.%s%s%s"
                .formatted(
                    method.getDeclaringClass().getSimpleName(),
                    name,
                    parameters.length() > 1 ? " " + parameters : "",
                    variant),
            operands,
            in -> call(method, in.iterator(), axes));
    return name.equals("multiply") ? operation.multiplies() : operation;
  }

  private static Object call(Method method, Iterator<Tensor> tensors, int[] axes) {
    List<Object> arguments = new ArrayList<>();
    for (Class<?> type : method.getParameterTypes()) {
      arguments.add(
          switch (type.getSimpleName()) {
            case "Tensor" -> tensors.next();
            case "Number" -> 2;
            case "double" -> 1.0;
            case "boolean" -> true;
            default -> axes;
          });
    }
    try {
      return method.invoke(null, arguments.toArray());
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof RuntimeException refusal) {
        throw refusal;
      }
      throw new LinkageError(method.toString(), e);
    }
  }
}
