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
  private static final int CAPACITY = 512;

  /** The instructions on elements after which a loop is worth emitting: some milliseconds. */
  private static final long THRESHOLD = 10_000_000;

  /** What the call of a leaf loop costs, in elements. */
  private static final int CALL = 64;

  /** Shorter rows are no reason to emit a loop. */
  private static final int FEWEST_COLUMNS = 8;

  /** Calls without rows are cheap, and count towards the JIT's threshold like any other. */
  private static final int EMPTY_CALLS = 24;

  /** In bytes. The lanes of a mask must fit a long. */
  private static final int WIDEST_VECTOR = Long.SIZE;

  /** Eleven whole vectors and a part: unrolled by 2, 3 or 4, some are left for the plain loop. */
  private static final int EXERCISED_VECTORS = 12;

  /** While a loop is exercised, all its slots are these few vectors, whatever they hold. */
  private static final long SCRATCH =
      Arena.global().allocate(2L * EXERCISED_VECTORS * WIDEST_VECTOR).address();

  private static final Map<List<Instruction>, SharedLoop> RECENTLY_USED =
      new LinkedHashMap<>(16, 0.75f, true);

  /** Known once there is a loop. Asking the Vector API any sooner would delay short programs. */
  int lanes;

  final Warmup warmup = new Warmup(THRESHOLD, this::prepare);

  private final List<Instruction> code;
  private final int width;
  private @Nullable EmittedLoop prepared;

  private SharedLoop(List<Instruction> code, int width) {
    this.code = code;
    this.width = width;
  }

  static synchronized SharedLoop of(List<Instruction> code, int width) {
    SharedLoop shared = RECENTLY_USED.computeIfAbsent(code, _ -> new SharedLoop(code, width));
    if (RECENTLY_USED.size() > CAPACITY) {
      RECENTLY_USED.remove(RECENTLY_USED.keySet().iterator().next());
    }
    return shared;
  }

  /**
   * Returns the loop if it is compiled and fits; else the caller computes this tile with leaf
   * loops.
   */
  @Nullable EmittedLoop loopFor(int rows, int columns) {
    long work = columns < FEWEST_COLUMNS ? 0 : (long) rows * (columns + CALL) * code.size();
    return (warmup.ready(work) && columns >= lanes) ? prepared : null;
  }

  private @Nullable Runnable prepare() {
    if (!Simd.AVAILABLE || Simd.VECTOR_BYTES > WIDEST_VECTOR) {
      return null;
    }
    lanes = Simd.VECTOR_BYTES / width;
    EmittedLoop emitted = Emitter.emit(code, width);
    prepared = emitted;
    int columns = EXERCISED_VECTORS * lanes - 1;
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
