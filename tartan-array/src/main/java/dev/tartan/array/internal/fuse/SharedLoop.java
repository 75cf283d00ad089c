package dev.tartan.array.internal.fuse;

import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.Warmup;
import java.lang.foreign.Arena;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The emitted loop of all stages with the same instructions, from a bounded cache. */
final class SharedLoop {
  static final int CAPACITY = 512;

  /** The instructions on elements after which a loop is worth emitting: some milliseconds. */
  private static final long THRESHOLD = 10_000_000;

  /** What the call of a leaf loop costs, in elements. */
  private static final int CALL = 64;

  /** Calls without rows are cheap, and count towards the JIT's threshold like any other. */
  private static final int EMPTY_CALLS = 24;

  /** While a loop is exercised, all its slots are these few vectors, whatever they hold. */
  private static final long SCRATCH = Arena.global().allocate(6L * Simd.VECTOR_BYTES + 1).address();

  private static final Map<List<Instruction>, SharedLoop> RECENTLY_USED =
      new LinkedHashMap<>(16, 0.75f, true);

  final int lanes;

  final Warmup warmup = new Warmup(THRESHOLD, this::prepare);

  private final List<Instruction> code;
  private final int width;
  private @Nullable EmittedLoop prepared;

  private SharedLoop(List<Instruction> code, int width) {
    this.code = code;
    this.width = width;
    lanes = Simd.VECTOR_BYTES / width;
  }

  /** Returns null if the machine has no vectors. */
  static synchronized @Nullable SharedLoop of(List<Instruction> code, int width) {
    if (!Simd.AVAILABLE || Simd.VECTOR_BYTES / width > Long.SIZE) {
      return null;
    }
    SharedLoop shared = RECENTLY_USED.computeIfAbsent(code, _ -> new SharedLoop(code, width));
    if (RECENTLY_USED.size() > CAPACITY) {
      RECENTLY_USED.remove(RECENTLY_USED.keySet().iterator().next());
    }
    return shared;
  }

  /** Returns the loop if it is compiled; else the caller computes this tile with leaf loops. */
  @Nullable EmittedLoop loopFor(int rows, int columns) {
    return warmup.ready((long) rows * (columns + CALL) * code.size()) ? prepared : null;
  }

  private Runnable prepare() {
    EmittedLoop emitted = Emitter.emit(code, width);
    prepared = emitted;
    int columns = 3 * lanes - 1;
    long[] words = {SCRATCH, 0};
    int[] slots = new int[code.size()];
    return () -> {
      emitted.run(words, slots, 0, 2, 0, columns, lanes, 0);
      emitted.run(words, slots, 0, 2, columns, columns, lanes, lanes + 1);
      for (int call = 0; call < EMPTY_CALLS; call++) {
        emitted.run(words, slots, 0, 0, 0, columns, lanes, 0);
      }
    };
  }
}
