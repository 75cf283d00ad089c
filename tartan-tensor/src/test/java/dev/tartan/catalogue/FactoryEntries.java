package dev.tartan.catalogue;

import static dev.tartan.catalogue.Operand.ROW;
import static dev.tartan.catalogue.Operand.SQUARE;
import static dev.tartan.catalogue.Operand.VECTOR;
import static dev.tartan.catalogue.Operation.op;

import dev.tartan.Comparisons;
import dev.tartan.Compiled;
import dev.tartan.Fft;
import dev.tartan.Index;
import dev.tartan.RandomTensors;
import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.TensorData;
import dev.tartan.TensorFactory;
import dev.tartan.Variable;
import dev.tartan.World;
import dev.tartan.array.NdArray;
import java.util.List;
import java.util.function.Consumer;

/** Worlds, scopes and the ways to make a dense tensor. The operand gives the distribution. */
final class FactoryEntries {

  static final List<Operation> ALL =
      List.of(
          op("World.run", _ -> runsNested()).showsLayout().showsStorage(),
          op("World.local", _ -> World.local()),
          op("World.rank", x -> x.world().rank()).showsLayout(),
          op("World.size", x -> x.world().size()).showsLayout(),
          op("World.comm", x -> x.world().comm().size()).showsLayout(),
          op("World.subworld", x -> x.world().subworld(x.world().rank() % 2)),
          op("World.split", x -> x.world().split(1)),
          op("World.replicated", x -> x.world().replicated()),
          op("World.distributed", FactoryEntries::like),
          op("World.scope", FactoryEntries::keptTranspose),
          op("Scope.close", FactoryEntries::keptTranspose),
          op(
              "Compiled.of",
              x -> {
                Compiled _ = doubling();
                return x;
              }),
          op("Compiled.apply", x -> doubling().apply(List.of(x.transpose()))),
          op("Compiled.repeat", x -> doubling().repeat(2, List.of(x))),
          op("Compiled.plan", x -> doubling().plan(List.of(x)).loops()).showsStorage(),
          op("CompiledPlan.toString", x -> doubling().plan(List.of(x)).toString())
              .showsLayout()
              .showsStorage(),
          op("CompiledPlan.loops", x -> doubling().plan(List.of(x)).loops()).showsStorage(),
          op("CompiledPlan.exchanges", x -> doubling().plan(List.of(x)).exchanges()),
          op(
              "CompiledPlan.maxBytesReceivedPerRank",
              x -> doubling().plan(List.of(x)).maxBytesReceivedPerRank()),
          op("CompiledPlan.peakBytesPerRank", x -> doubling().plan(List.of(x)).peakBytesPerRank())
              .showsLayout()
              .showsStorage(),
          op("Variable.of", x -> changed(x, _ -> {})),
          op("Variable.snapshot", x -> changed(x, Variable::snapshot)),
          op(
              "Variable.close",
              x -> {
                Variable.of(x).close();
                return x;
              }),
          op("Variable.assign", x -> changed(x, v -> v.assign(x.transpose()))),
          op("Variable.set", x -> changed(x, v -> v.set(Index.at(1), x.get("0")))),
          op("Variable.add", x -> changed(x, v -> v.add(Index.from(1), x.get("0")))),
          op("Comparisons.allClose", x -> Comparisons.allClose(x, x.replicate())),
          op("Comparisons.allClose within", x -> Comparisons.allClose(x, x.mul(2), 0.25, 1)),
          op(
              "Comparisons.assertClose",
              x -> {
                Comparisons.assertClose(x, x.replicate());
                return x;
              }),
          op(
              "Comparisons.assertClose within",
              x -> {
                Comparisons.assertClose(x, x, 0, 0);
                return x;
              }),
          op("Scope.detach", Scope::detach),
          op("Scope.release", FactoryEntries::besideReleased),
          op("Scope.keep", FactoryEntries::keptArray),
          op("TensorFactory.zeros", x -> like(x).zeros(x.dtype(), x.shape())),
          op("TensorFactory.ones", x -> x.world().ones(x.dtype(), x.shape())),
          op("TensorFactory.full", x -> like(x).full(x.dtype(), 2.5, x.shape())),
          op("TensorFactory.full long", x -> like(x).full(x.dtype(), 200, x.shape())),
          op("TensorFactory.zerosLike", x -> x.world().zerosLike(x)),
          op("TensorFactory.onesLike", x -> x.world().split(1).onesLike(x)),
          op("TensorFactory.fullLike", x -> x.world().fullLike(x, 2.5)),
          op("TensorFactory.fullLike long", x -> x.world().fullLike(x, 7)),
          op("TensorFactory.scalar", x -> x.world().scalar(2.5)),
          op("TensorFactory.scalar long", x -> x.world().split(0).scalar(7)),
          op("TensorFactory.arange", VECTOR, x -> like(x).arange(5)),
          op("TensorFactory.arange from", VECTOR, x -> like(x).arange(2, 7)),
          op("TensorFactory.arange step", VECTOR, x -> like(x).arange(9, 0, -2)),
          op("TensorFactory.arange double", VECTOR, x -> like(x).arange(0, 1.2, 0.25)),
          op("TensorFactory.linspace", VECTOR, x -> like(x).linspace(1, 2, 5)),
          op("TensorFactory.linspace open", VECTOR, x -> like(x).linspace(1, 2, 5, false)),
          op("TensorFactory.eye", SQUARE, x -> like(x).eye(4)),
          op("TensorFactory.eye tall", x -> like(x).eye(5, 4)),
          op("TensorFactory.eye offset", x -> like(x).eye(x.dtype(), 5, 4, -1)),
          op(
              "TensorFactory.fromFunction",
              x -> like(x).fromFunction(at -> at[0] - 0.5 * at[1], 5, 4)),
          op(
              "TensorFactory.fromLongFunction",
              VECTOR,
              x -> like(x).fromLongFunction(at -> -at[0], 5)),
          op("TensorFactory.of double", ROW, x -> like(x).of(new double[] {1, 2, 3, 4})),
          op("TensorFactory.of float", ROW, x -> like(x).of(new float[] {1, 2, 3, 4})),
          op("TensorFactory.of long", ROW, x -> like(x).of(new long[] {1, 2, 3, 4})),
          op("TensorFactory.of int", ROW, x -> like(x).of(new int[] {1, 2, 3, 4})),
          op("TensorFactory.of short", ROW, x -> like(x).of(new short[] {1, 2, 3, 4})),
          op("TensorFactory.of byte", ROW, x -> like(x).of(new byte[] {1, 2, 3, 4})),
          op("TensorFactory.of boolean", x -> x.world().of(new boolean[] {true, false, true})),
          op("TensorFactory.of array", x -> like(x).of(TensorData.allGather(x))),
          op("TensorFactory.fromLocal", x -> like(x).fromLocal(x.local())),
          op("TensorFactory.adoptLocal", x -> like(x).adoptLocal(x.local())),
          op("TensorFactory.fromLocal joined", x -> x.world().fromLocal(x.resplit(0).local())),
          op("TensorFactory.fromRank", x -> like(x).fromRank(0, TensorData.allGather(x))),
          op("TensorFactory.random", x -> random(x).getClass()),
          op("RandomTensors.uniform", x -> random(x).uniform(x.shape())),
          op("RandomTensors.uniform typed", x -> random(x).uniform(x.dtype(), x.shape())),
          op("RandomTensors.normal", x -> random(x).normal(x.shape())),
          op("RandomTensors.normal typed", x -> random(x).normal(x.dtype(), x.shape())),
          op("RandomTensors.integers", x -> random(x).integers(-5, 50, x.shape())),
          op("RandomTensors.permutation", VECTOR, x -> random(x).permutation(5)),
          op("RandomTensors.permutation rows", x -> x.world().random(3).permutation(x)),
          op("Fft.fftfreq", VECTOR, x -> Fft.fftfreq(like(x), 5, 0.5)),
          op("Fft.rfftfreq", VECTOR, x -> Fft.rfftfreq(like(x), 8, 0.5)));

  private FactoryEntries() {}

  private static TensorFactory like(Tensor x) {
    return x.world().distributed(x.distribution());
  }

  private static RandomTensors random(Tensor x) {
    return like(x).random(3);
  }

  private static int runsNested() {
    int[] size = {0};
    World.run(1, world -> size[0] = world.size());
    return size[0];
  }

  private static Tensor keptTranspose(Tensor x) {
    try (Scope scope = x.world().scope()) {
      return scope.keep(x.transpose());
    }
  }

  private static Tensor changed(Tensor x, Consumer<Variable> change) {
    try (Variable variable = Variable.of(x)) {
      change.accept(variable);
      return variable.snapshot();
    }
  }

  private static Compiled doubling() {
    return Compiled.of(in -> List.of(in.getFirst().add(in.getFirst())));
  }

  private static Tensor besideReleased(Tensor x) {
    Scope.release(World.local().arange(100));
    return x;
  }

  private static NdArray keptArray(Tensor x) {
    try (Scope scope = x.world().scope()) {
      return scope.keep(NdArray.of(x.shape()));
    }
  }
}
