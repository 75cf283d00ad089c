package dev.tartan.testkit;

import java.nio.file.Files;
import java.nio.file.Path;

/** The public data sets in {@code shared/data}, beside the checkout. */
public final class SharedData {
  private SharedData() {}

  /** Returns a file such as {@code mtx/karate.mtx}, or skips the test if the data is absent. */
  public static Path path(String relative) {
    Path data = Checkout.path("../shared/data");
    Prerequisite.require(Files.isDirectory(data), "there is no " + data);
    return data.resolve(relative);
  }
}
