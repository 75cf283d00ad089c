package dev.tartan.comm.internal.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;

/** The three binary interfaces that MPI libraries have. */
enum Abi {
  OPEN_MPI("Open MPI"),
  MPICH("MPICH"),
  STANDARD("standard");

  /** A predefined handle: Open MPI's symbol, then the values in MPICH and in the standard ABI. */
  enum Handle {
    COMM_WORLD("ompi_mpi_comm_world", 0x44000000, 0x101),
    COMM_SELF("ompi_mpi_comm_self", 0x44000001, 0x102),
    INFO_NULL("ompi_mpi_info_null", 0x1c000000, 0x130),
    ERRORS_RETURN("ompi_mpi_errors_return", 0x54000001, 0x143),
    BYTE("ompi_mpi_byte", 0x4c00010d, 0x247),
    INT32("ompi_mpi_int32_t", 0x4c000439, 0x250),
    INT64("ompi_mpi_int64_t", 0x4c00083a, 0x258),
    FLOAT("ompi_mpi_float", 0x4c00040a, 0x210),
    DOUBLE("ompi_mpi_double", 0x4c00080b, 0x214),
    SUM("ompi_mpi_op_sum", 0x58000003, 0x21),
    MIN("ompi_mpi_op_min", 0x58000002, 0x22),
    MAX("ompi_mpi_op_max", 0x58000001, 0x23),
    PROD("ompi_mpi_op_prod", 0x58000004, 0x24),
    BAND("ompi_mpi_op_band", 0x58000006, 0x28),
    BOR("ompi_mpi_op_bor", 0x58000008, 0x29),
    BXOR("ompi_mpi_op_bxor", 0x5800000a, 0x2a);

    private final String symbol;
    private final int mpich;
    private final int standard;

    Handle(String symbol, int mpich, int standard) {
      this.symbol = symbol;
      this.mpich = mpich;
      this.standard = standard;
    }
  }

  /** A number's value in Open MPI, in MPICH and in the standard ABI. */
  enum Constant {
    ANY_SOURCE(-1, -2, -1),
    ANY_TAG(-1, -1, -2),
    UNDEFINED(-32766, -32766, -32766),
    IN_PLACE(1, -1, 1),
    THREAD_SERIALIZED(2, 2, 2048),
    COMM_TYPE_SHARED(0, 1, 221),
    ERR_TRUNCATE(15, 14, 15),
    /** Where MPI_SOURCE lies in a status, in bytes. MPI_TAG follows it in all three. */
    STATUS_SOURCE_OFFSET(0, 8, 0);

    private final int openMpi;
    private final int mpich;
    private final int standard;

    Constant(int openMpi, int mpich, int standard) {
      this.openMpi = openMpi;
      this.mpich = mpich;
      this.standard = standard;
    }
  }

  private final String label;

  Abi(String label) {
    this.label = label;
  }

  static boolean isOpenMpi(SymbolLookup symbols) {
    return symbols.find(Handle.COMM_WORLD.symbol).isPresent();
  }

  long valueOf(Handle handle, SymbolLookup symbols) {
    return switch (this) {
      case OPEN_MPI -> symbols.findOrThrow(handle.symbol).address();
      case MPICH -> handle.mpich;
      case STANDARD -> handle.standard;
    };
  }

  int valueOf(Constant constant) {
    return switch (this) {
      case OPEN_MPI -> constant.openMpi;
      case MPICH -> constant.mpich;
      case STANDARD -> constant.standard;
    };
  }

  /** Handles are ints in MPICH, and pointers in the others. */
  ValueLayout handleLayout() {
    return this == MPICH ? JAVA_INT : JAVA_LONG;
  }

  @Override
  public String toString() {
    return label;
  }
}
