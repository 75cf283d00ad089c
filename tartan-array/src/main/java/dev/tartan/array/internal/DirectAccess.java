package dev.tartan.array.internal;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * The loads and stores that lie under memory segments, for {@link Raw}. A segment's access passes
 * through dozens of methods, which makes a loop several times slower until the last tier of the JIT
 * has compiled it, and that compilation longer. Needs {@code jdk.internal.misc} to be exported.
 */
final class DirectAccess {
  private static final MethodHandle GET_BYTE = getter("getByte", byte.class);
  private static final MethodHandle PUT_BYTE = setter("putByte", byte.class);
  private static final MethodHandle GET_SHORT = getter("getShort", short.class);
  private static final MethodHandle PUT_SHORT = setter("putShort", short.class);
  private static final MethodHandle GET_INT = getter("getInt", int.class);
  private static final MethodHandle PUT_INT = setter("putInt", int.class);
  private static final MethodHandle GET_LONG = getter("getLong", long.class);
  private static final MethodHandle PUT_LONG = setter("putLong", long.class);
  private static final MethodHandle GET_FLOAT = getter("getFloat", float.class);
  private static final MethodHandle PUT_FLOAT = setter("putFloat", float.class);
  private static final MethodHandle GET_DOUBLE = getter("getDouble", double.class);
  private static final MethodHandle PUT_DOUBLE = setter("putDouble", double.class);
  private static final MethodHandle COPY =
      bind("copyMemory", methodType(void.class, long.class, long.class, long.class));

  private DirectAccess() {}

  static byte getByte(long address) {
    try {
      return (byte) GET_BYTE.invokeExact((Object) null, address);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  static void setByte(long address, byte value) {
    try {
      PUT_BYTE.invokeExact((Object) null, address, value);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  static short getShort(long address) {
    try {
      return (short) GET_SHORT.invokeExact((Object) null, address);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  static void setShort(long address, short value) {
    try {
      PUT_SHORT.invokeExact((Object) null, address, value);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  static int getInt(long address) {
    try {
      return (int) GET_INT.invokeExact((Object) null, address);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  static void setInt(long address, int value) {
    try {
      PUT_INT.invokeExact((Object) null, address, value);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  static long getLong(long address) {
    try {
      return (long) GET_LONG.invokeExact((Object) null, address);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  static void setLong(long address, long value) {
    try {
      PUT_LONG.invokeExact((Object) null, address, value);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  static float getFloat(long address) {
    try {
      return (float) GET_FLOAT.invokeExact((Object) null, address);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  static void setFloat(long address, float value) {
    try {
      PUT_FLOAT.invokeExact((Object) null, address, value);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  static double getDouble(long address) {
    try {
      return (double) GET_DOUBLE.invokeExact((Object) null, address);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  static void setDouble(long address, double value) {
    try {
      PUT_DOUBLE.invokeExact((Object) null, address, value);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  static void copy(long source, long target, long bytes) {
    try {
      COPY.invokeExact(source, target, bytes);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  private static Error failure(Throwable thrown) {
    return thrown instanceof Error error ? error : new InternalError(thrown);
  }

  private static MethodHandle getter(String name, Class<?> type) {
    return bind(name, methodType(type, Object.class, long.class));
  }

  private static MethodHandle setter(String name, Class<?> type) {
    return bind(name, methodType(void.class, Object.class, long.class, type));
  }

  private static MethodHandle bind(String name, MethodType type) {
    try {
      Object unsafe = Class.forName("jdk.internal.misc.Unsafe").getMethod("getUnsafe").invoke(null);
      return MethodHandles.lookup().bind(unsafe, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
