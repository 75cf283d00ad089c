package dev.tartan.comm.internal.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.comm.Communicator;
import dev.tartan.testkit.MpiLauncher;
import dev.tartan.testkit.Subprocess;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MainThreadTest {
  @ParameterizedTest
  @EnumSource
  void theThreadThatStartedMpiEndsIt(MpiLauncher mpi) {
    Subprocess job = Subprocess.java(List.of("-XX:TieredStopAtLevel=1"), Job.class);
    assertEquals("main thread: 1\n", mpi.launch(1, job).run().succeeded().out());
  }

  /** MPI_Finalize deletes the attributes of MPI_COMM_SELF, on the thread that calls it. */
  static final class Job {
    private Job() {}

    static int onDelete() {
      Mpi.bind("MPI_Is_thread_main", "p").call(Mpi.NUMBER.address());
      System.out.println("main thread: " + Mpi.resultInt());
      return 0;
    }

    static void main() {
      Communicator.run(
          _ -> {
            MethodHandle target =
                MethodHandles.lookup()
                    .findStatic(Job.class, "onDelete", MethodType.methodType(int.class));
            long callback =
                Linker.nativeLinker()
                    .upcallStub(target, FunctionDescriptor.of(JAVA_INT), Arena.global())
                    .address();
            Mpi.bind("MPI_Comm_create_keyval", "pppp")
                .call(callback, callback, Mpi.NUMBER.address(), 0);
            Mpi.bind("MPI_Comm_set_attr", "hip")
                .call(Mpi.handle(Abi.Handle.COMM_SELF), Mpi.resultInt(), 0);
          });
    }
  }
}
