package dev.tartan.arrow.internal;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * The two structs of the C data interface. All their members are 64-bit numbers or pointers.
 * Arrow's own Java binding is not used: it refuses arrays with an offset, and needs JNI and JVM
 * flags.
 */
public final class CStruct {
  public static final CStruct SCHEMA =
      new CStruct(
          "ArrowSchema",
          "format name metadata flags n_children children dictionary release private_data");
  public static final CStruct ARRAY =
      new CStruct(
          "ArrowArray",
          "length null_count offset n_buffers n_children buffers children dictionary release"
              + " private_data");

  static final FunctionDescriptor RELEASE = FunctionDescriptor.ofVoid(ADDRESS);
  private static final MethodHandle CALL_RELEASE = Linker.nativeLinker().downcallHandle(RELEASE);

  private final String name;
  private final MemoryLayout layout;

  private CStruct(String name, String members) {
    this.name = name;
    this.layout =
        MemoryLayout.structLayout(
            Arrays.stream(members.split(" ", -1))
                .map(JAVA_LONG::withName)
                .toArray(MemoryLayout[]::new));
  }

  public MemorySegment allocate(Arena arena) {
    return arena.allocate(layout);
  }

  /** Gives a bare address the struct's size. */
  MemorySegment at(MemorySegment struct) {
    if (!struct.isNative() || struct.address() == 0) {
      throw new IllegalArgumentException("the " + name + " is null or on the Java heap");
    }
    return struct.byteSize() == 0
        ? struct.reinterpret(layout.byteSize())
        : struct.asSlice(0, layout);
  }

  /** Takes a filled struct from its owner, for whom it then counts as released. */
  MemorySegment take(MemorySegment struct) {
    MemorySegment source = at(struct);
    if (get(source, "release") == 0) {
      throw new IllegalArgumentException("the " + name + " is empty: never filled, or released");
    }
    MemorySegment moved = allocate(Arena.ofAuto()).copyFrom(source);
    set(source, "release", 0);
    return moved;
  }

  long get(MemorySegment struct, String member) {
    return struct.get(JAVA_LONG, layout.byteOffset(groupElement(member)));
  }

  void set(MemorySegment struct, String member, long value) {
    struct.set(JAVA_LONG, layout.byteOffset(groupElement(member)), value);
  }

  /** Returns the memory that a member points to, whose size only its contents tell. */
  MemorySegment follow(MemorySegment struct, String member) {
    return memoryAt(get(struct, member), Long.MAX_VALUE);
  }

  MemorySegment onlyChild(MemorySegment struct) {
    if (get(struct, "n_children") != 1) {
      throw new IllegalArgumentException("the " + name + " of a list must have one child");
    }
    return at(follow(struct, "children").get(ADDRESS, 0));
  }

  /** Returns an empty segment for a null pointer, so that reading it throws. */
  static MemorySegment memoryAt(long address, long bytes) {
    return MemorySegment.ofAddress(address).reinterpret(address == 0 ? 0 : bytes);
  }

  /** Calls the struct's release function, unless it was released or moved. */
  void release(MemorySegment struct) {
    long function = get(struct, "release");
    if (function != 0) {
      try {
        CALL_RELEASE.invokeExact(MemorySegment.ofAddress(function), struct);
      } catch (Throwable e) {
        throw new IllegalStateException("releasing an " + name + " failed", e);
      }
    }
  }
}
