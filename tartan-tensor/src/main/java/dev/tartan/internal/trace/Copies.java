package dev.tartan.internal.trace;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.Copy;
import dev.tartan.array.internal.fuse.Access;
import dev.tartan.array.internal.fuse.BoundLoop;
import dev.tartan.array.internal.fuse.LoopProgram;
import dev.tartan.internal.op.Lists;
import dev.tartan.plan.internal.BoundedCache;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Copies between arrays of one shape and type, as actions that can be run again. */
final class Copies {
  /** Above this, setting a copy up each time costs nothing that shows. */
  private static final long FEW_ELEMENTS = 1 << 12;

  private record Key(DType dtype, List<Long> shape, Access from, Access to) {}

  private static final BoundedCache<Key, BoundLoop> LOOPS = new BoundedCache<>(256);

  private Copies() {}

  static Runnable of(Strided from, Strided to) {
    if (from.size() > FEW_ELEMENTS || from.size() == 0) {
      return () -> Copy.copy(from, to);
    }
    Key key =
        new Key(
            from.dtype(),
            Lists.of(from.shape()),
            Access.of(from.layout().strides()),
            Access.of(to.layout().strides()));
    BoundLoop loop = LOOPS.get(key, Copies::bind);
    long[] addresses = {from.address(), to.address()};
    return () -> loop.run(addresses);
  }

  private static BoundLoop bind(Key key) {
    LoopProgram.Builder builder = LoopProgram.builder();
    builder.output(builder.input(key.dtype));
    return builder.build().bind(Lists.longs(key.shape), List.of(key.from), List.of(key.to));
  }

  /** Copies what lies outside a box, or everything if the box has gaps. */
  static void outside(Slice[] box, Strided from, Strided to, Consumer<Runnable> run) {
    if (Arrays.stream(box).anyMatch(slice -> slice.count() == 0 || slice.step() != 1)) {
      run.accept(of(from, to));
      return;
    }
    Strided source = from;
    Strided target = to;
    for (int axis = 0; axis < box.length; axis++) {
      long end = box[axis].start() + box[axis].count();
      for (Slice side :
          List.of(new Slice(0, 1, box[axis].start()), new Slice(end, 1, from.extent(axis) - end))) {
        if (side.count() > 0) {
          run.accept(of(source.slice(axis, side), target.slice(axis, side)));
        }
      }
      source = source.slice(axis, box[axis]);
      target = target.slice(axis, box[axis]);
    }
  }
}
