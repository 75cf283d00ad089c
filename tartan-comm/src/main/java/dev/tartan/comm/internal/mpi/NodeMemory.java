package dev.tartan.comm.internal.mpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.array.internal.NodeBudget;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The window of shared memory in which the ranks of a node keep their {@link NodeBudget}. */
record NodeMemory(long window) {
  /** Collective over the node's communicator. */
  static NodeMemory share(long nodeComm, int rank, int ranks) {
    long bytes = NodeBudget.ledgerBytes(ranks);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment base = arena.allocate(JAVA_LONG);
      Mpi.bind("MPI_Win_allocate_shared", "pihhpp")
          .call(
              rank == 0 ? bytes : 0,
              1,
              Mpi.handle(Abi.Handle.INFO_NULL),
              nodeComm,
              base.address(),
              Mpi.HANDLE.address());
      long window = Mpi.resultHandle();
      Mpi.bind("MPI_Win_shared_query", "hippp")
          .call(window, 0, Mpi.NUMBER.address(), Mpi.STATUS.address(), base.address());
      MemorySegment ledger = MemorySegment.ofAddress(base.get(JAVA_LONG, 0)).reinterpret(bytes);
      if (rank == 0) {
        ledger.fill((byte) 0);
      }
      Mpi.BARRIER.call(nodeComm);
      NodeBudget.join(ledger, rank, ranks);
      return new NodeMemory(window);
    }
  }

  /** Collective over the node. */
  void close() {
    NodeBudget.leave();
    Mpi.bind("MPI_Win_free", "p").call(Mpi.pointerTo(window));
  }
}
