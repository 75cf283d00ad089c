package dev.tartan.array.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Memory access by address, for kernels. Nothing is checked, and an address does not keep its array
 * alive: end with {@code Reference.reachabilityFence(array)}.
 */
public final class Raw {
  /** All of memory as one constant, so that the JIT drops the liveness and type checks. */
  public static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  /** Masking an address shows the JIT that it lies in MEMORY, which drops the bounds checks. */
  public static final long ADDRESS = (1L << 57) - 1;

  /** The tartan command exports this package. Results are the same without it. */
  private static final boolean DIRECT =
      Object.class.getModule().isExported("jdk.internal.misc", Raw.class.getModule());

  private Raw() {}

  /**
   * The address of an element of {@code 1 << shift} bytes, in a form that needs no bounds check.
   */
  public static long element(long array, long index, int shift) {
    return (array & ADDRESS) + ((index & ADDRESS) << shift);
  }

  public static byte getByte(long address) {
    return DIRECT ? DirectAccess.getByte(address) : MEMORY.get(JAVA_BYTE, address);
  }

  public static void setByte(long address, byte value) {
    if (DIRECT) {
      DirectAccess.setByte(address, value);
    } else {
      MEMORY.set(JAVA_BYTE, address, value);
    }
  }

  public static short getShort(long address) {
    return DIRECT ? DirectAccess.getShort(address) : MEMORY.get(JAVA_SHORT_UNALIGNED, address);
  }

  public static void setShort(long address, short value) {
    if (DIRECT) {
      DirectAccess.setShort(address, value);
    } else {
      MEMORY.set(JAVA_SHORT_UNALIGNED, address, value);
    }
  }

  public static int getInt(long address) {
    return DIRECT ? DirectAccess.getInt(address) : MEMORY.get(JAVA_INT_UNALIGNED, address);
  }

  public static void setInt(long address, int value) {
    if (DIRECT) {
      DirectAccess.setInt(address, value);
    } else {
      MEMORY.set(JAVA_INT_UNALIGNED, address, value);
    }
  }

  public static long getLong(long address) {
    return DIRECT ? DirectAccess.getLong(address) : MEMORY.get(JAVA_LONG_UNALIGNED, address);
  }

  public static void setLong(long address, long value) {
    if (DIRECT) {
      DirectAccess.setLong(address, value);
    } else {
      MEMORY.set(JAVA_LONG_UNALIGNED, address, value);
    }
  }

  public static float getFloat(long address) {
    return DIRECT ? DirectAccess.getFloat(address) : MEMORY.get(JAVA_FLOAT_UNALIGNED, address);
  }

  public static void setFloat(long address, float value) {
    if (DIRECT) {
      DirectAccess.setFloat(address, value);
    } else {
      MEMORY.set(JAVA_FLOAT_UNALIGNED, address, value);
    }
  }

  public static double getDouble(long address) {
    return DIRECT ? DirectAccess.getDouble(address) : MEMORY.get(JAVA_DOUBLE_UNALIGNED, address);
  }

  public static void setDouble(long address, double value) {
    if (DIRECT) {
      DirectAccess.setDouble(address, value);
    } else {
      MEMORY.set(JAVA_DOUBLE_UNALIGNED, address, value);
    }
  }

  /** Copies bytes between ranges that may overlap. */
  public static void copy(long source, long target, long bytes) {
    if (DIRECT) {
      DirectAccess.copy(source, target, bytes);
    } else {
      MemorySegment.copy(MEMORY, source, MEMORY, target, bytes);
    }
  }
}
