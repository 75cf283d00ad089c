package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Communicator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs routines on matrices that every rank knows, and returns the whole results.
 *
 * @param block the width of the blocks, or 0 to run as a stack does
 */
record Runner(Communicator comm, int block, boolean complex) {
  List<Naive> run(Routine routine, Naive... matrices) {
    List<Strided> operands = Stream.of(matrices).map(matrix -> matrix.array(complex)).toList();
    if (block == 0) {
      return Stack.run(routine, operands, complex, index -> index).stream().map(Naive::of).toList();
    }
    Team team = new Team(comm);
    List<Cyclic> results =
        Engines.run(
            routine,
            team,
            new Engines.Operands() {
              @Override
              public Cyclic matrix(int index, boolean overwritten) {
                return deal(matrices[index]);
              }

              @Override
              public Cyclic transposed() {
                return deal(Naive.of(operands.getFirst().transpose()));
              }

              private Cyclic deal(Naive all) {
                int[] own =
                    IntStream.range(0, all.columns)
                        .filter(j -> j / block % comm.size() == comm.rank())
                        .toArray();
                Naive part =
                    new Naive(
                        all.rows,
                        own.length,
                        (i, j) -> all.re(i, own[j]),
                        (i, j) -> all.im(i, own[j]));
                return Cyclic.of(
                    team,
                    new Cycle(all.columns, block, comm.size()),
                    part.array(complex),
                    complex,
                    true);
              }

              @Override
              public Cyclic whole(int index) {
                return Cyclic.whole(operands.get(index), complex);
              }

              @Override
              public Cyclic rightSides() {
                int last = matrices.length - 1;
                return matrices[last].columns <= block ? whole(last) : matrix(last, true);
              }
            });
    List<Output> outputs =
        routine.outputs(
            matrices[0].rows, matrices[0].columns, matrices[matrices.length - 1].columns);
    return IntStream.range(0, results.size())
        .mapToObj(i -> Naive.of(outputs.get(i).view(gather(results.get(i)))))
        .toList();
  }

  private Cyclic gather(Cyclic result) {
    if (result.isWhole()) {
      return result;
    }
    Block all = Block.zeros(result.complex(), result.rows(), result.columns());
    for (int j = 0; j < result.local().columns(); j++) {
      all.column(result.global(j)).copyFrom(result.local().column(j));
    }
    result.team().sum(all);
    return Cyclic.whole(all);
  }
}
