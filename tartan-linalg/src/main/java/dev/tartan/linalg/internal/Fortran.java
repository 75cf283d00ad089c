package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.blas.OpenBlas;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * A call to BLAS or LAPACK being set up. Fortran takes every argument by address, and the caller
 * clears the stack, so one method handle serves all routines and is linked only once.
 */
final class Fortran {
  private static final int WORDS = 17;
  private static final int SLOT_BYTES = 2 * Double.BYTES;
  private static final ThreadLocal<Fortran> FRAMES = ThreadLocal.withInitial(Fortran::new);
  private static final MethodHandle INVOKE =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  ValueLayout.JAVA_DOUBLE,
                  Collections.nCopies(WORDS, ValueLayout.JAVA_LONG).toArray(new MemoryLayout[0])));

  /** A routine's real and complex forms, each looked up when first called. */
  static final class Symbol {
    private final String[] names;
    private final @Nullable MemorySegment[] addresses = new MemorySegment[2];

    Symbol(String real, String complex) {
      names = new String[] {real + "_", complex + "_"};
    }

    Symbol(String stem) {
      this("d" + stem, "z" + stem);
    }

    /** Begins a call for the type of {@code model}. A thread sets up one call at a time. */
    Fortran on(Block model) {
      int form = model.complex() ? 1 : 0;
      MemorySegment address = addresses[form];
      if (address == null) {
        address = OpenBlas.address(names[form]);
        addresses[form] = address;
      }
      Fortran call = FRAMES.get();
      call.routine = address;
      call.count = 0;
      return call;
    }
  }

  private final MemorySegment slots = Arena.ofAuto().allocate(WORDS * SLOT_BYTES, SLOT_BYTES);
  private final long[] words = new long[WORDS];

  /** Keeps the arguments' memory alive during the call. */
  private final @Nullable Block[] held = new Block[WORDS];

  private MemorySegment routine = MemorySegment.NULL;
  private int count;

  private Fortran() {}

  Fortran letter(char letter) {
    Raw.setByte(nextSlot(), (byte) letter);
    return this;
  }

  Fortran integer(int value) {
    Raw.setInt(nextSlot(), value);
    return this;
  }

  /** A real routine reads only the real part. */
  Fortran scalar(double re, double im) {
    long slot = nextSlot();
    Raw.setDouble(slot, re);
    Raw.setDouble(slot + Double.BYTES, im);
    return this;
  }

  Fortran scalar(double value) {
    return scalar(value, 0);
  }

  /** Passes the address alone. */
  Fortran array(Block block) {
    held[count] = block;
    words[count++] = block.address();
    return this;
  }

  /** Passes the address and a step of 1. */
  Fortran vector(Block block) {
    return array(block).integer(1);
  }

  /** Passes the address and the leading dimension. */
  Fortran matrix(Block block) {
    return array(block).integer(block.leading());
  }

  /** Adds LAPACK's last argument, makes the call, and returns what it left there. */
  int info() {
    integer(0);
    long slot = words[count - 1];
    run();
    int info = Raw.getInt(slot);
    if (info < 0) {
      throw new IllegalStateException("LAPACK refused argument " + -info);
    }
    return info;
  }

  /** Makes the call. The result has a meaning only for a function that returns a double. */
  double run() {
    long[] w = words;
    // After the arguments come the lengths of the strings among them.
    Arrays.fill(w, count, WORDS, 1);
    try (var _ = OpenBlas.takeTurn()) {
      return (double)
          INVOKE.invokeExact(
              routine, w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11],
              w[12], w[13], w[14], w[15], w[16]);
    } catch (Throwable e) {
      throw OpenBlas.failure(e);
    } finally {
      Arrays.fill(held, null);
    }
  }

  private long nextSlot() {
    words[count] = slots.address() + (long) count * SLOT_BYTES;
    return words[count++];
  }
}
