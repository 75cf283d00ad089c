package dev.tartan.internal.exec.dense.rules;

import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.View;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.BoundedCache;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the views that only changed a shard's strides, where the rule exchanges nothing. A loop
 * that takes one again is spared working out its distribution.
 */
public final class KnownViews {
  private static final BoundedCache<Key, Result> CACHE = new BoundedCache<>(4096);

  private record Result(Distribution distribution, Strides layout) {}

  @SuppressWarnings("ArrayRecordComponent") // Compared by its elements.
  private record Key(Distribution source, long[] facts) {
    @Override
    public int hashCode() {
      return 31 * source.hashCode() + Arrays.hashCode(facts);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key
          && Arrays.equals(facts, key.facts)
          && source.equals(key.source);
    }
  }

  private KnownViews() {}

  /** Returns the view if one like it was noted, and otherwise null. */
  public static @Nullable DenseShard find(View view, DenseShard x) {
    Key key = keyOf(view, x);
    Result known = key == null ? null : CACHE.find(key);
    if (known == null) {
      return null;
    }
    x.array().buffer().requireLive();
    return new DenseShard(x.world(), known.distribution, x.array().view(known.layout));
  }

  /** Notes what the rule gave, and returns that. */
  @SuppressWarnings("ReferenceEquality")
  static DenseShard note(View view, DenseShard x, DenseShard result) {
    Key key = result.array().buffer() == x.array().buffer() ? keyOf(view, x) : null;
    if (key != null) {
      Result _ = CACHE.get(key, _ -> new Result(result.distribution(), result.array().layout()));
    }
    return result;
  }

  private static @Nullable Key keyOf(View view, DenseShard x) {
    Strided array = x.array();
    boolean local =
        x.world().size() == 1 || (x.isReplicated() && array.byteSize() < RankWorld.AGREED_BYTES);
    long[] own = local ? describe(view) : null;
    if (own == null) {
      return null;
    }
    long[] facts = Arrays.copyOf(own, own.length + array.ndim() + 1);
    for (int axis = 0; axis < array.ndim(); axis++) {
      facts[own.length + axis] = array.stride(axis);
    }
    facts[facts.length - 1] = array.layout().offset();
    return new Key(x.distribution(), facts);
  }

  /** A number for the kind of view, and then its arguments. */
  private static long @Nullable [] describe(View view) {
    if (view instanceof View.Section section) {
      long[] facts = new long[1 + 3 * section.box().size()];
      for (int axis = 0; axis < section.box().size(); axis++) {
        Slice slice = section.box().get(axis);
        facts[3 * axis + 1] = slice.start();
        facts[3 * axis + 2] = slice.step();
        facts[3 * axis + 3] = slice.count();
      }
      return facts;
    }
    if (view instanceof View.Reshape reshape) {
      return describe(1, reshape.extents());
    }
    if (view instanceof View.Transpose transpose) {
      return describe(2, transpose.order());
    }
    if (view instanceof View.DropAxes drop) {
      return describe(3, drop.axes());
    }
    return view instanceof View.InsertAxis insert ? new long[] {4, insert.axis()} : null;
  }

  private static long[] describe(int kind, List<? extends Number> arguments) {
    long[] facts = new long[1 + arguments.size()];
    facts[0] = kind;
    for (int i = 0; i < arguments.size(); i++) {
      facts[i + 1] = arguments.get(i).longValue();
    }
    return facts;
  }
}
