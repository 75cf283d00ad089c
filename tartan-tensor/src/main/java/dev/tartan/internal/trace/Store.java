package dev.tartan.internal.trace;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.DenseShard;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values of a running program, and the buffers that it made for them. No user can see those, so
 * one is overwritten or reused as soon as no value refers to it.
 */
final class Store {
  /** A buffer of this run. */
  private static final class Holding {
    int references;

    /** The array that the buffer was made for, if a loop made it. */
    @Nullable Strided made;

    /** The room round that array, along each axis. */
    long[] room = {};
  }

  private final MemoryScope scope;
  private final IdentityHashMap<Buffer, Holding> own = new IdentityHashMap<>();
  private final List<Strided> spare = new ArrayList<>();
  private @Nullable Shard[] values = new Shard[0];

  /**
   * Whether dead buffers wait for the next step, and so keep their addresses, or go to the pool.
   */
  boolean keepsSpares;

  Store(MemoryScope scope) {
    this.scope = scope;
  }

  /** Forgets all values but those that the next program starts from. */
  void restart(int slots, List<Recorded> inputs, List<Shard> given) {
    given.forEach(this::retain);
    Arrays.stream(values).filter(Objects::nonNull).forEach(this::drop);
    values = new Shard[slots];
    for (int i = 0; i < given.size(); i++) {
      values[inputs.get(i).slot] = given.get(i);
    }
  }

  Shard get(Recorded value) {
    return requireNonNull(values[value.slot]);
  }

  /** Gives a value its shard, or takes it away. */
  void set(Recorded value, @Nullable Shard shard) {
    if (shard != null) {
      retain(shard);
    }
    Shard old = values[value.slot];
    values[value.slot] = shard;
    if (old != null) {
      drop(old);
    }
  }

  void retain(Shard shard) {
    if (!(shard instanceof DenseShard dense)) {
      // What is derived from a sparse tensor lives as long as its arrays, so they are left alone.

      shard.arrays().forEach(array -> own.remove(array.buffer()));
      return;
    }
    Holding holding = own.get(dense.array().buffer());
    if (holding != null) {
      holding.references++;
    }
  }

  /** Takes charge of the memory of a primitive's result, if that is new. */
  void adopt(Shard result, List<? extends Shard> operands) {
    if (result instanceof DenseShard dense && scope.owns(dense.array())) {
      Buffer buffer = dense.array().buffer();
      if (operands.stream()
          .flatMap(operand -> operand.arrays().stream())
          .noneMatch(array -> array.buffer().equals(buffer))) {
        own.putIfAbsent(buffer, new Holding());
      }
    }
  }

  void drop(Shard shard) {
    if (shard instanceof DenseShard dense) {
      Holding holding = own.get(dense.array().buffer());
      if (holding != null && --holding.references == 0) {
        if (keepsSpares && holding.made != null) {
          spare.add(holding.made);
        } else {
          own.remove(dense.array().buffer());
          dense.array().release();
        }
      }
    }
  }

  /** Returns an array with arbitrary contents, and with room for a rim of these widths round it. */
  Strided allocate(DType dtype, long[] shape, long[] room) {
    for (int i = spare.size() - 1; i >= 0; i--) {
      Strided array = spare.get(i);
      if (array.dtype() == dtype && Arrays.equals(array.shape(), shape) && hasRoom(array, room)) {
        return spare.remove(i);
      }
    }
    long[] padded = shape.clone();
    Arrays.setAll(padded, axis -> shape[axis] + 2 * room[axis]);
    Strided array = Strided.empty(dtype, padded);
    for (int axis = 0; axis < shape.length; axis++) {
      array = room[axis] == 0 ? array : array.slice(axis, room[axis], room[axis] + shape[axis]);
    }
    Holding holding = new Holding();
    holding.made = array;
    holding.room = room;
    own.put(array.buffer(), holding);
    return array;
  }

  @SuppressWarnings("ReferenceEquality")
  boolean hasRoom(Strided array, long[] room) {
    Holding holding = own.get(array.buffer());
    if (holding == null || holding.made != array) {
      return false;
    }
    for (int axis = 0; axis < room.length; axis++) {
      if (holding.room[axis] < room[axis]) {
        return false;
      }
    }
    return true;
  }

  /**
   * Returns whether only one value refers to an array's memory, and no element shares its place.
   */
  @SuppressWarnings("ReferenceEquality")
  boolean isSole(Strided array) {
    Holding holding = own.get(array.buffer());
    return holding != null
        && holding.references == 1
        && !array.isReadOnly()
        && (holding.made == array
            || (array.isContiguous() && array.byteSize() == array.buffer().byteSize()));
  }
}
