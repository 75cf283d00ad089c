package dev.tartan;

import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Strided;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VariableTest {
  private static final World LOCAL = World.local();
  private static final int ROWS = 5;
  private static final int COLUMNS = 300;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void writesMatchAJavaArrayAndSpareEverySnapshot(int ranks) {
    World.run(
        ranks,
        world -> {
          for (TensorFactory into : List.of(world.split(0), world.split(1), world.replicated())) {
            writeAtRandom(world, into.zeros(FLOAT64, ROWS, COLUMNS));
          }
        });
  }

  private static void writeAtRandom(World world, Tensor zeros) {
    SplittableRandom random = new SplittableRandom(3);
    double[] model = new double[ROWS * COLUMNS];
    List<Tensor> snapshots = new ArrayList<>(List.of(zeros));
    List<double[]> states = new ArrayList<>(List.of(model.clone()));
    try (Variable variable = Variable.of(zeros)) {
      for (int step = 1; step < 25; step++) {
        int row = random.nextInt(ROWS);
        boolean adds = random.nextBoolean();
        int form = random.nextInt(3);
        Index index =
            switch (form) {
              case 0 -> Index.at(row);
              case 1 -> Index.of(row + ", ::-1");
              default -> Index.of(world.replicated().arange(row, row + 1));
            };
        Tensor values = world.split(0).arange(COLUMNS).mul(step);
        if (adds) {
          variable.add(index, values);
        } else {
          variable.set(index, values);
        }
        for (int column = 0; column < COLUMNS; column++) {
          int at = row * COLUMNS + (form == 1 ? COLUMNS - 1 - column : column);
          model[at] = (adds ? model[at] : 0) + column * step;
        }
        if (step % 4 == 0) {
          snapshots.add(variable.snapshot());
          states.add(model.clone());
        }
      }
    }
    for (int i = 0; i < snapshots.size(); i++) {
      assertArrayEquals(states.get(i), snapshots.get(i).toDoubleArray());
      assertEquals(zeros.distribution(), snapshots.get(i).distribution());
    }
  }

  @Test
  void copiesOnlyWhileASnapshotLives() {
    try (Variable variable = Variable.of(LOCAL.zeros(FLOAT64, 100, 100))) {
      variable.set(Index.at(0), LOCAL.scalar(1.0));
      long first = address(variable);
      variable.add(Index.at(1), LOCAL.scalar(1.0));
      assertEquals(first, address(variable));
      Tensor held = variable.snapshot();
      variable.set(Index.at(2), held.get("0"));
      assertNotEquals(first, address(variable));
      assertEquals(200, held.sum().toDouble());
      assertEquals(300, variable.snapshot().sum().toDouble());
    }
  }

  private static long address(Variable variable) {
    try (Scope _ = LOCAL.scope()) {
      return Strided.of(variable.snapshot().local()).address();
    }
  }

  @Test
  void readersSeeWholeStates() throws Exception {
    try (Variable variable = Variable.of(LOCAL.zeros(FLOAT64, 20_000));
        ExecutorService threads = Executors.newFixedThreadPool(3)) {
      Runnable reader =
          () -> {
            for (int i = 0; i < 300; i++) {
              try (Scope _ = LOCAL.scope()) {
                Tensor state = variable.snapshot();
                assertEquals(state.min().toDouble(), state.max().toDouble());
              }
            }
          };
      List<Future<?>> readers = List.of(threads.submit(reader), threads.submit(reader));
      for (int i = 0; i < 500; i++) {
        variable.add(Index.all(), LOCAL.scalar(1.0));
      }
      for (Future<?> each : readers) {
        each.get();
      }
      assertEquals(500, variable.snapshot().mean().toDouble());
    }
  }

  @Test
  void outlivesTheScopeOfItsTensorAndSurvivesABadWrite() {
    Variable variable;
    try (Scope _ = LOCAL.scope()) {
      variable = Variable.of(LOCAL.ones(FLOAT64, 5000));
    }
    assertThrows(IllegalArgumentException.class, () -> variable.set(Index.to(3), LOCAL.arange(4)));
    assertThrows(IllegalArgumentException.class, () -> variable.assign(LOCAL.eye(2).toSparse()));
    Compiled capturing = Compiled.of(_ -> List.of(variable.snapshot()));
    assertThrows(IllegalStateException.class, () -> capturing.apply(List.of(LOCAL.eye(2))));
    Tensor last = variable.snapshot();
    variable.close();
    assertEquals(5000, last.sum().toDouble());
    assertThrows(IllegalStateException.class, variable::snapshot);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void anAdoptedShardIsNotCopied(int ranks) {
    World.run(
        ranks,
        world -> {
          NdArray mine = NdArray.zeros(FLOAT64, world.rank() + 1L, 2);
          mine.fill(1);
          Tensor joined = world.adoptLocal(mine);
          assertEquals(Strided.of(mine).address(), Strided.of(joined.local()).address());
          assertEquals(ranks * (ranks + 1), joined.sum().toDouble());
        });
  }
}
