package dev.tartan.cli;

import dev.tartan.Einsum;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Warnings;
import dev.tartan.internal.EinsumHandle;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.exec.contract.Explained;
import dev.tartan.io.TensorFiles;
import dev.tartan.io.internal.FileCalls;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads the operands, contracts them, and writes or prints the result. */
@Command(name = "einsum", description = "Contracts the tensors in files, as numpy.einsum does.")
final class EinsumCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "SPEC",
      description = "The subscripts, such as 'ik,kj->ij'.")
  String spec = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "FILE",
      description = "A file for each operand. FILE:name picks an entry of a file.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT",
      description = "Writes the result to this file, in place of printing it.")
  @Nullable Path output;

  @Mixin Ranks ranks = new Ranks();

  @Option(
      names = "--semiring",
      paramLabel = "NAME",
      description = "plus-times (the default), min-plus, max-plus, max-times, max-min or or-and.")
  Semiring semiring = Semiring.PLUS_TIMES;

  @Option(
      names = "--plus",
      paramLabel = "FILE",
      description = "Adds this tensor. It gives the extent of an index that only the output has.")
  @Nullable Path addend;

  @Option(
      names = "--memory",
      converter = Size.class,
      paramLabel = "SIZE",
      description = "The budget of each rank beyond the operands, such as 4G.")
  @Nullable Long memory;

  @Option(
      names = "--explain",
      description = "Shows the plan on standard error, predicted beside measured.")
  boolean explain;

  @Mixin ReadFlags reading = new ReadFlags();
  @Mixin WriteFlags writing = new WriteFlags();

  @Override
  public Integer call() {
    return ranks.run(ProgressBars.around(this::contract));
  }

  private void contract(World world) {
    if (output != null) {
      FileCalls.checkWritable(world, output);
    }
    List<Tensor> tensors =
        read(world, Stream.concat(files.stream(), Stream.ofNullable(addend)).toList());
    Einsum einsum = Einsum.of(spec, tensors.subList(0, files.size())).over(semiring);
    if (addend != null) {
      double one = SemiringOps.of(semiring).one();
      // A whole number leaves integers as they are.
      einsum =
          Double.isFinite(one)
              ? einsum.plus((long) one, tensors.getLast())
              : einsum.plus(one, tensors.getLast());
    }
    Explained run = ((EinsumHandle) (memory == null ? einsum : einsum.memory(memory))).explain();
    if (explain && world.rank() == 0) {
      System.err.println(run.table());
    }
    Tensor result = TensorHandle.tensor(run.result());
    if (output != null) {
      TensorFiles.write(FileCalls.fitted(result, output), output, writing.options());
    } else {
      world.println(result.ndim() == 0 ? ScalarText.of(result.toDense().local()) : result);
    }
  }

  /** A file that is named twice is read once. */
  private List<Tensor> read(World world, List<Path> paths) {
    Map<Path, Tensor> read = new HashMap<>();
    paths.forEach(file -> read.computeIfAbsent(file, _ -> reading.read(world, file)));
    DType promoted = read.values().stream().map(Tensor::dtype).reduce(DType::promote).orElseThrow();
    DType dtype = SemiringOps.of(semiring).computeType(promoted);
    read.replaceAll(
        (file, tensor) ->
            tensor.isSparse() ? withZeroFill(file, withRoomForZero(tensor, dtype)) : tensor);
    return paths.stream().map(read::get).toList();
  }

  /** Integers that can hold the zero are left to einsum, which keeps their infinities. */
  private Tensor withRoomForZero(Tensor sparse, DType dtype) {
    boolean hasRoom = SemiringOps.of(semiring).limitStandsFor(semiring.zero(), sparse.dtype());
    return hasRoom ? sparse : sparse.astype(dtype);
  }

  private Tensor withZeroFill(Path file, Tensor sparse) {
    Tensor refilled = sparse.withFill(semiring.zero());
    if (sparse.fill() != 0 && sparse.fill() != refilled.fill() && sparse.world().rank() == 0) {
      Warnings.once(
          "%s: its fill of %s is replaced by %s, the zero of %s"
              .formatted(file, sparse.fill(), semiring.zero(), semiring.name()));
    }
    return refilled;
  }
}
