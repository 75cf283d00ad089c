package dev.tartan.array.internal;

import java.nio.file.Path;

/** Where Tartan keeps what it can make again. */
public final class UserCache {
  private UserCache() {}

  /** The folder, which need not exist or be writable. */
  public static Path folder() {
    String root = System.getenv("XDG_CACHE_HOME");
    return root == null || root.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".cache", "tartan")
        : Path.of(root, "tartan");
  }
}
