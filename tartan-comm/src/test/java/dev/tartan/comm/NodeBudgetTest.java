package dev.tartan.comm;

import static dev.tartan.comm.Contract.assertMentions;
import static dev.tartan.comm.Contract.assertRefused;

import dev.tartan.array.DType;
import dev.tartan.array.NativeMemory;
import dev.tartan.array.OutOfNativeMemoryException;
import dev.tartan.array.internal.Strided;
import dev.tartan.testkit.MpiLauncher;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The memory is never touched, so the machine need not have it free. */
class NodeBudgetTest {
  @ParameterizedTest
  @EnumSource
  void theRanksOfANodeShareTheDefaultLimit(MpiLauncher mpi) {
    assertMentions(
        mpi.launch(2, MpiTest.job(Shared.class, List.of())).run().succeeded().out(), "in turns");
  }

  @Test
  void anExplicitLimitIsForEachProcess() {
    List<String> limit = List.of("-Dtartan.memory=1G");
    assertMentions(
        MpiLauncher.OPEN_MPI.launch(2, MpiTest.job(Own.class, limit)).run().succeeded().out(),
        "at once");
  }

  private static Strided most() {
    return Strided.empty(DType.INT8, NativeMemory.limitBytes() / 10 * 7);
  }

  static final class Shared {
    private Shared() {}

    static void main() {
      Communicator.run(
          comm -> {
            // Each turn needs what the other rank has released to its pool, or only dropped.
            for (int turn = 0; turn < 4; turn++) {
              boolean holds = comm.rank() == turn % 2;
              Strided[] held = {comm.agree(() -> holds ? most() : null)};
              assertRefused(
                  OutOfNativeMemoryException.class,
                  () -> comm.agree(() -> holds ? null : most()),
                  "the 2 ranks of this node share");
              if (holds && turn < 2) {
                held[0].release();
              }
              held[0] = null;
              comm.barrier();
            }
            System.out.println("in turns");
          });
    }
  }

  static final class Own {
    private Own() {}

    static void main() {
      Communicator.run(
          comm -> {
            Strided held = comm.agree(NodeBudgetTest::most);
            assertRefused(OutOfNativeMemoryException.class, NodeBudgetTest::most, "allowed");
            held.release();
            System.out.println("at once");
          });
    }
  }
}
