package dev.tartan.laws;

import dev.tartan.World;
import java.lang.reflect.Field;

/** Reads the communicator's own count of its collective calls, which is not exported. */
final class Collectives {
  private Collectives() {}

  static long made(World world) {
    try {
      return (Long) field(field(world.comm(), "member"), "calls");
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the communicator no longer counts in member.calls", e);
    }
  }

  private static Object field(Object owner, String name) throws ReflectiveOperationException {
    for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          return field.get(owner);
        }
      }
    }
    throw new NoSuchFieldException(name);
  }
}
