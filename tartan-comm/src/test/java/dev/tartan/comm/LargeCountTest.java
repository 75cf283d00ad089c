package dev.tartan.comm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.NdArray;
import dev.tartan.testkit.MpiLauncher;
import dev.tartan.testkit.Subprocess;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Needs 10 GiB of memory, so it runs only when {@code TARTAN_SLOW_TESTS} is true. */
@EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
class LargeCountTest {
  private static final long COUNT = (1L << 31) + 1001;
  private static final long[] MARKS = {0, (1L << 30) + 1, (1L << 31) - 1, 1L << 31, COUNT - 1};

  @Test
  void embedded() {
    Communicator.run(2, LargeCountTest::moveMoreThanAnIntCounts);
  }

  @ParameterizedTest
  @EnumSource
  void underMpi(MpiLauncher mpi) {
    mpi.launch(2, Subprocess.java(List.of(), LargeCountTest.class)).run().succeeded();
  }

  static void main() {
    Communicator.run(LargeCountTest::moveMoreThanAnIntCounts);
  }

  private static void moveMoreThanAnIntCounts(Communicator comm) {
    NdArray array = NdArray.zeros(DType.INT8, COUNT);
    mark(array, comm.rank() + 1);
    comm.reduction(array, Monoid.SUM).inPlace().toAll();
    assertMarked(array, 3);

    mark(array, comm.rank() + 4);
    assertMarked(comm.broadcastInto(array, 1), 5);

    mark(array, comm.rank() + 6);
    if (comm.rank() == 0) {
      comm.send(array, 1);
    } else {
      assertEquals(COUNT, comm.receiveInto(array, 0).envelope().count());
    }
    assertMarked(array, 6);

    // Rank 0's part is too long for a count, and so rank 1's lies too far for a displacement.
    mark(array, comm.rank() == 0 ? 8 : 0);
    array.setLong(comm.rank() == 0 ? 0 : 8L * MARKS.length, COUNT - 1);
    NdArray mine = comm.rank() == 0 ? array.slice(0, 0, -1) : array.slice(0, -1, COUNT);
    assertMarked(comm.exchange(mine).into(array).allGather().data(), 8);
  }

  private static void mark(NdArray array, long factor) {
    for (int i = 0; i < MARKS.length; i++) {
      array.setLong(factor * (i + 1), MARKS[i]);
    }
  }

  private static void assertMarked(NdArray array, long factor) {
    for (int i = 0; i < MARKS.length; i++) {
      assertEquals(factor * (i + 1), array.getLong(MARKS[i]));
    }
  }
}
