package dev.tartan.cuda.internal;

import static dev.tartan.cuda.internal.Hardware.BANKS;
import static dev.tartan.cuda.internal.Hardware.BANK_BYTES;
import static dev.tartan.cuda.internal.Hardware.LANES;

import dev.tartan.cuda.internal.PermutationKernel.Access;
import dev.tartan.cuda.internal.PermutationKernel.Axis;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;

/** Runs a kernel's plan on the host, lane by lane, and counts what it would cost. */
final class Interpreter {
  private static final int SECTOR_BYTES = 32;

  private final PermutationKernel kernel;
  private long bankConflicts;
  private long sectors;

  Interpreter(PermutationKernel kernel) {
    this.kernel = kernel;
  }

  /** The extra passes through shared memory so far. */
  long bankConflicts() {
    return bankConflicts;
  }

  /** The 32-byte sectors of global memory so far, counted for each access of each warp. */
  long sectors() {
    return sectors;
  }

  /** Runs every block. Each long stands for one element. */
  long[] permute(long[] input) {
    long[] output = new long[input.length];
    for (long block = 0; block < kernel.tiles(); block++) {
      long[][] a = new long[kernel.threads()][kernel.registers()];
      accessMemory(block, Axis::load, (thread, register, at) -> a[thread][register] = input[at]);
      long[][] b = convert(kernel.conversion(), a);
      accessMemory(block, Axis::store, (thread, register, at) -> output[at] = b[thread][register]);
    }
    return output;
  }

  private interface Move {
    void run(int thread, int register, int address);
  }

  private void accessMemory(long block, Function<Axis, Access> side, Move move) {
    for (int register = 0; register < kernel.registers(); register++) {
      for (int first = 0; first < kernel.threads(); first += LANES) {
        Set<Long> touched = new HashSet<>();
        for (int thread = first; thread < first + LANES; thread++) {
          long address = 0;
          boolean inside = true;
          for (Axis axis : kernel.axes()) {
            long index = axis.origin(block) + side.apply(axis).index().at(register, thread);
            inside &= index < axis.extent();
            address += index * side.apply(axis).stride();
          }
          if (inside) {
            move.run(thread, register, Math.toIntExact(address));
            touched.add(address * kernel.elementBytes() / SECTOR_BYTES);
          }
        }
        sectors += touched.size();
      }
    }
  }

  /** Converts one block's registers, which are indexed by thread and then by register. */
  long[][] convert(Conversion conversion, long[][] a) {
    int registers = kernel.registers();
    long[][] b = new long[a.length][registers];
    long[] shared = new long[a.length * registers];
    if (conversion instanceof Conversion.Shared(ThreadIndex write, ThreadIndex read)) {
      for (int r = 0; r < registers; r++) {
        for (int t = 0; t < a.length; t++) {
          shared[write.at(r, t)] = a[t][r];
        }
        countConflicts(write, r);
        countConflicts(read, r);
      }
    }
    for (int r = 0; r < registers; r++) {
      for (int t = 0; t < a.length; t++) {
        switch (conversion) {
          case Conversion.Registers(ThreadIndex pick) -> b[t][r] = a[t][pick.at(r, t)];
          case Conversion.Shuffles(ThreadIndex offer, ThreadIndex from, ThreadIndex keep) -> {
            int giver = t - t % LANES + from.at(r, t) % LANES;
            b[t][keep.at(r, t)] = a[giver][offer.at(r, giver)];
          }
          case Conversion.Shared(_, ThreadIndex read) -> b[t][r] = shared[read.at(r, t)];
        }
      }
    }
    return b;
  }

  /** A phase takes as many passes as its busiest bank has words. No two lanes share a slot. */
  private void countConflicts(ThreadIndex slot, int register) {
    int lanes = Hardware.lanesPerPhase(kernel.elementBytes());
    int words = Hardware.slotBytes(kernel.elementBytes()) / BANK_BYTES;
    for (int first = 0; first < kernel.threads(); first += lanes) {
      int[] wordsInBank = new int[BANKS];
      int passes = 0;
      for (int thread = first; thread < first + lanes; thread++) {
        for (int word = 0; word < words; word++) {
          int bank = (slot.at(register, thread) * words + word) % BANKS;
          passes = Math.max(passes, ++wordsInBank[bank]);
        }
      }
      bankConflicts += passes - 1;
    }
  }
}
