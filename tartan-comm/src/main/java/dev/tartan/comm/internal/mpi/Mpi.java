package dev.tartan.comm.internal.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.comm.internal.transport.Arrival;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * The functions and constants of the process's MPI library. Only one thread is in MPI at a time, so
 * one block of memory serves for all small results.
 */
final class Mpi {
  private static final MpiLibrary LIBRARY = MpiProcess.library();

  static final long BYTE = handle(Abi.Handle.BYTE);
  static final int ANY_SOURCE = constant(Abi.Constant.ANY_SOURCE);
  static final int ANY_TAG = constant(Abi.Constant.ANY_TAG);
  static final long IN_PLACE = constant(Abi.Constant.IN_PLACE);

  static final MpiFunction INIT_THREAD = bind("MPI_Init_thread", "ppip");
  static final MpiFunction FINALIZE = bind("MPI_Finalize", "");
  static final MpiFunction ABORT = bind("MPI_Abort", "hi");
  static final MpiFunction COMM_RANK = bind("MPI_Comm_rank", "hp");
  static final MpiFunction COMM_SIZE = bind("MPI_Comm_size", "hp");
  static final MpiFunction COMM_SET_ERRHANDLER = bind("MPI_Comm_set_errhandler", "hh");
  static final MpiFunction COMM_DUP = bind("MPI_Comm_dup", "hp");
  static final MpiFunction COMM_SPLIT = bind("MPI_Comm_split", "hiip");
  static final MpiFunction COMM_SPLIT_TYPE = bind("MPI_Comm_split_type", "hiihp");
  static final MpiFunction COMM_FREE = bind("MPI_Comm_free", "p");

  static final MpiFunction ISEND = bind("MPI_Isend", "pihiihp");
  static final MpiFunction ISSEND = bind("MPI_Issend", "pihiihp");
  static final MpiFunction IRECV = bind("MPI_Irecv", "pihiihp");
  static final MpiFunction IPROBE = bind("MPI_Iprobe", "iihpp");
  static final MpiFunction TEST = bind("MPI_Test", "ppp");
  static final MpiFunction GET_ELEMENTS_X = bind("MPI_Get_elements_x", "php");

  static final MpiFunction BARRIER = bind("MPI_Barrier", "h");
  static final MpiFunction IBARRIER = bind("MPI_Ibarrier", "hp");
  static final MpiFunction BCAST = bind("MPI_Bcast", "pihih");
  static final MpiFunction IBCAST = bind("MPI_Ibcast", "pihihp");
  static final MpiFunction ALLGATHERV = bind("MPI_Allgatherv", "pihppphh");
  static final MpiFunction ALLTOALL = bind("MPI_Alltoall", "pihpihh");
  static final MpiFunction ALLREDUCE = bind("MPI_Allreduce", "ppihhh");
  static final MpiFunction IALLREDUCE = bind("MPI_Iallreduce", "ppihhhp");
  static final MpiFunction REDUCE = bind("MPI_Reduce", "ppihhih");
  static final MpiFunction IREDUCE = bind("MPI_Ireduce", "ppihhihp");

  private static final ValueLayout HANDLE_LAYOUT = LIBRARY.abi().handleLayout();
  private static final boolean HANDLES_ARE_INTS = HANDLE_LAYOUT.byteSize() == Integer.BYTES;
  private static final int SOURCE_OFFSET = constant(Abi.Constant.STATUS_SOURCE_OFFSET);
  private static final int ERROR_TEXT_BYTES = 1024;

  /** Where a function reads or leaves a handle. */
  static final MemorySegment HANDLE = Arena.global().allocate(JAVA_LONG);

  /** Where a function leaves a flag or a number. */
  static final MemorySegment NUMBER = Arena.global().allocate(JAVA_LONG);

  /** Larger than the MPI_Status of any ABI. */
  static final MemorySegment STATUS = Arena.global().allocate(JAVA_LONG, 8);

  private Mpi() {}

  static MpiFunction bind(String name, String parameters) {
    return MpiFunction.of(LIBRARY.symbols(), name, parameters, LIBRARY.abi().handleLayout());
  }

  static long handle(Abi.Handle handle) {
    return LIBRARY.abi().valueOf(handle, LIBRARY.symbols());
  }

  static int constant(Abi.Constant constant) {
    return LIBRARY.abi().valueOf(constant);
  }

  /** The handle that the last function left in {@link #HANDLE}. */
  static long resultHandle() {
    return HANDLES_ARE_INTS ? HANDLE.get(JAVA_INT, 0) : HANDLE.get(JAVA_LONG, 0);
  }

  /** The int that the last function left in {@link #NUMBER}. */
  static int resultInt() {
    return NUMBER.get(JAVA_INT, 0);
  }

  /** Returns the address of a handle, valid until the next call. */
  static long pointerTo(long handle) {
    putHandle(HANDLE, 0, handle);
    return HANDLE.address();
  }

  static void putHandle(MemorySegment array, int index, long handle) {
    if (HANDLES_ARE_INTS) {
      array.setAtIndex(JAVA_INT, index, (int) handle);
    } else {
      array.setAtIndex(JAVA_LONG, index, handle);
    }
  }

  /** The message that {@link #STATUS} describes. */
  static Arrival arrival(boolean truncated) {
    long bytes = Long.MAX_VALUE;
    if (!truncated) {
      GET_ELEMENTS_X.call(STATUS.address(), BYTE, NUMBER.address());
      bytes = NUMBER.get(JAVA_LONG, 0);
    }
    return new Arrival(
        STATUS.get(JAVA_INT, SOURCE_OFFSET),
        STATUS.get(JAVA_INT, SOURCE_OFFSET + Integer.BYTES),
        bytes);
  }

  static boolean isTruncation(int code) {
    bind("MPI_Error_class", "ip").invoke(code, NUMBER.address());
    return resultInt() == constant(Abi.Constant.ERR_TRUNCATE);
  }

  static String errorText(int code) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(ERROR_TEXT_BYTES);
      bind("MPI_Error_string", "ipp").invoke(code, text.address(), NUMBER.address());
      return text.getString(0) + " (code " + code + ")";
    }
  }
}
