package dev.tartan.testkit;

import java.nio.file.Files;
import java.nio.file.Path;

/** Finds files of the project from a test, whichever module it runs in. */
public final class Checkout {
  private Checkout() {}

  /** Resolves a path against the project's root. */
  public static Path path(String relative) {
    for (Path folder = Path.of("").toAbsolutePath(); folder != null; folder = folder.getParent()) {
      if (Files.isDirectory(folder.resolve("tartan-testkit"))) {
        return folder.resolve(relative).normalize();
      }
    }
    throw new IllegalStateException("tests must run inside the checkout");
  }
}
