package dev.tartan.comm.internal.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where this process runs, among the others.
 *
 * @param node the lowest rank that shares this one's memory
 * @param spansNodes whether the job has more than one node
 * @param threads this rank's part of the cores it may use
 * @param oversubscribed whether ranks outnumber their cores anywhere in the job
 * @param memory null if this rank has its node to itself
 */
record Placement(
    int node,
    boolean spansNodes,
    int threads,
    boolean oversubscribed,
    @Nullable NodeMemory memory) {
  /** Collective over {@code world}. */
  static Placement find(MpiTransport world) {
    Mpi.COMM_SPLIT_TYPE.call(
        world.comm(),
        Mpi.constant(Abi.Constant.COMM_TYPE_SHARED),
        world.rank(),
        Mpi.handle(Abi.Handle.INFO_NULL),
        Mpi.HANDLE.address());
    long nodeComm = Mpi.resultHandle();
    Mpi.NUMBER.set(JAVA_INT, 0, world.rank());
    Mpi.BCAST.call(Mpi.NUMBER.address(), Integer.BYTES, Mpi.BYTE, 0, nodeComm);
    int node = Mpi.resultInt();
    Mpi.COMM_SIZE.call(nodeComm, Mpi.NUMBER.address());
    int neighbors = Mpi.resultInt();
    Mpi.COMM_RANK.call(nodeComm, Mpi.NUMBER.address());
    NodeMemory memory =
        neighbors == 1 ? null : NodeMemory.share(nodeComm, Mpi.resultInt(), neighbors);
    Mpi.COMM_FREE.call(Mpi.pointerTo(nodeComm));

    // Ranks that are bound to different cores have different masks, and so do not share.
    int cores = Runtime.getRuntime().availableProcessors();
    long place = (long) node << Integer.SIZE | Integer.toUnsignedLong(affinityMask().hashCode());
    long[] places = world.vote(0, place, null).numbers();
    long[] coresOfAll = world.vote(0, cores, null).numbers();
    Map<Long, Integer> sharers = new HashMap<>();
    boolean oversubscribed = false;
    for (int rank = 0; rank < world.size(); rank++) {
      oversubscribed |= sharers.merge(places[rank], 1, Integer::sum) > coresOfAll[rank];
    }
    int threads = Math.max(1, cores / sharers.getOrDefault(place, 1));
    return new Placement(node, neighbors < world.size(), threads, oversubscribed, memory);
  }

  /** Collective. */
  void close() {
    if (memory != null) {
      memory.close();
    }
  }

  private static String affinityMask() {
    try (Stream<String> status = Files.lines(Path.of("/proc/self/status"))) {
      return status.filter(line -> line.startsWith("Cpus_allowed:")).findFirst().orElse("");
    } catch (IOException | UncheckedIOException notLinux) {
      return "";
    }
  }
}
