package dev.tartan.comm.internal.mpi;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.comm.internal.transport.NativeReduction;
import dev.tartan.comm.internal.transport.Pending;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** MPI's own reduction, for the cases in which every library gives the monoid's result. */
record MpiReduction(MpiTransport transport, int count, long type, long operator)
    implements NativeReduction {
  private static final long[] HANDLES =
      Arrays.stream(Abi.Handle.values()).mapToLong(Mpi::handle).toArray();

  /**
   * Null for the rest: MPI's minimum and maximum ignore NaN or keep it by the order of the ranks,
   * and some libraries saturate sums of narrow integers.
   */
  static @Nullable MpiReduction of(MpiTransport transport, Monoid monoid, DType dtype, long count) {
    MonoidOps.Kind kind = MonoidOps.of(monoid).kind();
    boolean exact = dtype == DType.INT32 || dtype == DType.INT64;
    boolean complex = dtype == DType.COMPLEX64 || dtype == DType.COMPLEX128;
    Abi.Handle type =
        switch (dtype) {
          case INT32 -> Abi.Handle.INT32;
          case INT64 -> Abi.Handle.INT64;
          case FLOAT32, COMPLEX64 -> Abi.Handle.FLOAT;
          case FLOAT64, COMPLEX128 -> Abi.Handle.DOUBLE;
          case BOOL, INT8, INT16, UINT8 -> null;
        };
    Abi.Handle operator =
        switch (kind) {
          case SUM -> Abi.Handle.SUM;
          case PRODUCT -> complex ? null : Abi.Handle.PROD;
          case MIN -> exact ? Abi.Handle.MIN : null;
          case MAX -> exact ? Abi.Handle.MAX : null;
          case BIT_AND -> Abi.Handle.BAND;
          case BIT_OR -> Abi.Handle.BOR;
          case BIT_XOR -> Abi.Handle.BXOR;
          case AND, OR, USER_DOUBLE, USER_LONG -> null;
        };
    if (type == null
        || operator == null
        || count == 0
        || count > ByteRun.CHUNK / dtype.byteSize()) {
      return null;
    }
    return new MpiReduction(transport, (int) (complex ? 2 * count : count), at(type), at(operator));
  }

  @SuppressWarnings("EnumOrdinal") // Looking a symbol up costs more than a small reduction.
  private static long at(Abi.Handle handle) {
    return HANDLES[handle.ordinal()];
  }

  @Override
  public void toAll(MemorySegment source, MemorySegment target) {
    if (transport.polls()) {
      startToAll(source, target).confirm().await();
    } else if (SlicedAllReduce.suits(transport.size(), source.byteSize())) {
      new SlicedAllReduce(transport, type, (int) (source.byteSize() / count), operator)
          .run(source, target);
    } else {
      long from = sendAddress(source, target);
      Mpi.ALLREDUCE.callOn(
          source, target, from, target.address(), count, type, operator, transport.comm());
    }
  }

  @Override
  public Pending startToAll(MemorySegment source, MemorySegment target) {
    long from = sendAddress(source, target);
    Mpi.IALLREDUCE.call(
        from, target.address(), count, type, operator, transport.comm(), Mpi.HANDLE.address());
    return transport.startedCollective(source, target);
  }

  @Override
  public void toRoot(MemorySegment source, MemorySegment target, int root) {
    long from = source.address();
    long to = transport.rank() == root ? target.address() : 0;
    if (transport.polls()) {
      Mpi.IREDUCE.call(
          from, to, count, type, operator, root, transport.comm(), Mpi.HANDLE.address());
      transport.startedCollective(source, target).confirm().await();
    } else {
      Mpi.REDUCE.callOn(source, target, from, to, count, type, operator, root, transport.comm());
    }
  }

  private static long sendAddress(MemorySegment source, MemorySegment target) {
    return source.address() == target.address() ? Mpi.IN_PLACE : source.address();
  }
}
