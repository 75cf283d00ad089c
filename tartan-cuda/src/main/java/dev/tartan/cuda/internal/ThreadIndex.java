package dev.tartan.cuda.internal;

import dev.tartan.layout.internal.XorSpan;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/**
 * An index that is linear over GF(2) in a register number and a thread number. The register's part
 * is a constant in an unrolled loop, and the thread's part is the same for all its registers.
 */
final class ThreadIndex {
  private final long[] byRegister;
  private final long[] byThread;

  /** Tabulates a linear function of (register, thread). */
  ThreadIndex(int registerBits, int threadBits, LongBinaryOperator index) {
    byRegister =
        IntStream.range(0, registerBits)
            .mapToLong(bit -> index.applyAsLong(1L << bit, 0))
            .toArray();
    byThread =
        IntStream.range(0, threadBits).mapToLong(bit -> index.applyAsLong(0, 1L << bit)).toArray();
  }

  int at(int register, int thread) {
    return (int) (XorSpan.combine(byRegister, register) ^ XorSpan.combine(byThread, thread));
  }

  /** The C expression of the register's part, in {@code r}. */
  String registerPart() {
    return expression("r", byRegister);
  }

  /** The C expression of the thread's part, in {@code t}. */
  String threadPart() {
    return expression("t", byThread);
  }

  /** The C expression of the whole index. */
  String expression() {
    String register = registerPart();
    String thread = threadPart();
    return register.equals("0")
        ? thread
        : thread.equals("0") ? register : register + " ^ " + thread;
  }

  /** One masked shift for each diagonal of the matrix. */
  private static String expression(String variable, long[] images) {
    StringBuilder text = new StringBuilder();
    for (int shift = 1 - images.length; shift < Integer.SIZE; shift++) {
      long mask = 0;
      for (int bit = Math.max(0, -shift); bit < images.length; bit++) {
        mask |= ((images[bit] >>> (bit + shift)) & 1) << bit;
      }
      if (mask != 0) {
        String masked = "(" + variable + " & " + mask + ")";
        String operator = shift > 0 ? " << " : " >> ";
        text.append(text.isEmpty() ? "" : " ^ ")
            .append(shift == 0 ? masked : "(" + masked + operator + Math.abs(shift) + ")");
      }
    }
    return text.isEmpty() ? "0" : text.toString();
  }
}
