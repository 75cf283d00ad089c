package dev.tartan.bench;

import dev.tartan.Elementwise;
import dev.tartan.Reductions;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/** Elementwise functions and reductions, in a JVM whose shared code has seen every one of them. */
final class ElementwiseBench implements Suite {
  private static final int SIDE = 4096;

  private boolean everythingHasRun;

  @Override
  public void run(World world, String name, Stopwatch watch) throws Exception {
    if (!everythingHasRun) {
      runEverything(world);
      everythingHasRun = true;
    }
    System.setProperty("tartan.reproducible", String.valueOf(name.startsWith("reproducible")));
    if (name.startsWith("complex ")) {
      runComplex(world, name.split(" ", -1), watch);
      return;
    }
    Tensor x = input(world, name.equals("add 16 elements") ? 4 : SIDE).div(1000);
    Tensor y = x.mul(x);
    Supplier<Tensor> work =
        switch (name) {
          case "add", "add 16 elements" -> () -> x.add(y);
          case "exp" -> () -> Elementwise.exp(x);
          case "sum", "reproducible sum" -> x::sum;
          case "sum axis 0" -> () -> x.sum(0);
          case "sum axis 1" -> () -> x.sum(1);
          case "times scalar" -> () -> x.mul(1.5);
          case "max" -> x::max;
          case "max axis 1" -> () -> x.max(1);
          case "var axis 0" -> () -> Reductions.var(x, 0);
          default -> throw new IllegalArgumentException("no case " + name);
        };
    watch.measure(work, result -> result.mul(result).sum().toDouble());
  }

  private static void runComplex(World world, String[] words, Stopwatch watch) throws IOException {
    Tensor real = input(world, Long.parseLong(words[2])).div(1000);
    Tensor x = Elementwise.complex(real, Elementwise.subtract(1, real));
    Tensor y = x.mul(x);
    Supplier<Tensor> work =
        switch (words[1]) {
          case "add" -> () -> x.add(y);
          case "multiply" -> () -> x.mul(y);
          case "exp" -> () -> Elementwise.exp(x);
          case "abs" -> () -> Elementwise.abs(x);
          default -> throw new IllegalArgumentException("no function " + words[1]);
        };
    watch.measure(work, result -> Elementwise.abs(result).sum().toDouble());
  }

  private static Tensor input(World world, long side) {
    return Elementwise.remainder(world.split(0).arange(side * side), 1000).reshape(side, side);
  }

  private static void runEverything(World world) throws IllegalAccessException {
    for (DType dtype : DType.values()) {
      Tensor x = input(world, 64).astype(dtype);
      for (Class<?> topic : List.of(Elementwise.class, Reductions.class)) {
        // Reflection's own order differs from one rank's JVM to the next.
        Method[] functions = topic.getMethods();
        Arrays.sort(functions, Comparator.comparing(Method::toString));
        for (Method function : functions) {
          for (int axis = 0; axis < 2 && function.getReturnType() == Tensor.class; axis++) {
            call(function, axis == 0 ? x : x.transpose(), axis);
          }
        }
      }
      for (DType target : DType.values()) {
        Elementwise.map(Elementwise.real(x.astype(target)), Math::cbrt);
      }
    }
  }

  private static void call(Method function, Tensor x, int axis) throws IllegalAccessException {
    List<Object> choices = List.of(x, 1, new int[] {axis}, true);
    Object[] arguments =
        Arrays.stream(function.getParameterTypes())
            .flatMap(type -> choices.stream().filter(choice -> fits(choice, type)).limit(1))
            .toArray();
    try {
      if (arguments.length == function.getParameterCount()) {
        function.invoke(null, arguments);
      }
    } catch (InvocationTargetException e) {
      // Some functions refuse some types.
      if (!(e.getCause() instanceof IllegalArgumentException)) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static boolean fits(Object choice, Class<?> type) {
    return type.isPrimitive()
        ? (type == boolean.class ? choice instanceof Boolean : choice instanceof Integer)
        : type.isInstance(choice);
  }
}
