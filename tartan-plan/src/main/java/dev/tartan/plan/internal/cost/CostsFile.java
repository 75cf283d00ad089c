package dev.tartan.plan.internal.cost;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.Properties;

/** Keeps calibrated costs in a properties file that states its format's version. */
public final class CostsFile {
  /** The system property that names the file. */
  public static final String PROPERTY = "tartan.costs";

  private static final String VERSION = "1";

  private CostsFile() {}

  /** The file that {@link #PROPERTY} names, or else one in the user's configuration folder. */
  public static Path location() {
    String chosen = System.getProperty(PROPERTY);
    if (chosen != null) {
      return Path.of(chosen);
    }
    String xdg = System.getenv().getOrDefault("XDG_CONFIG_HOME", "");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    Path folder = xdg.isEmpty() ? Path.of(home, ".config") : Path.of(xdg);
    return folder.resolve("tartan", "costs.properties");
  }

  /**
   * Reads a file.
   *
   * @throws IllegalArgumentException if it has another version, or lacks a positive cost
   */
  public static Costs read(Path file) throws IOException {
    Properties properties = new Properties();
    try (Reader reader = Files.newBufferedReader(file)) {
      properties.load(reader);
    }
    String version = properties.getProperty("version", "none");
    if (!version.equals(VERSION)) {
      throw new IllegalArgumentException(
          "its version is " + version + ", but this Tartan reads version " + VERSION);
    }
    return Costs.of(cost -> seconds(cost, properties.getProperty(cost.key(), "")));
  }

  private static double seconds(Cost cost, String text) {
    String complaint = cost.key() + " is '" + text + "', not a positive number of seconds";
    try {
      double seconds = Double.parseDouble(text);
      if (seconds > 0 && Double.isFinite(seconds)) {
        return seconds;
      }
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(complaint, e);
    }
    throw new IllegalArgumentException(complaint);
  }

  /** Replaces a file in one step, so that a world that starts meanwhile reads a whole one. */
  public static void write(Costs costs, Path file) throws IOException {
    StringBuilder text = new StringBuilder("# Written by tartan calibrate. Values are seconds.\n");
    text.append("version=").append(VERSION).append('\n');
    for (Cost cost : Cost.values()) {
      String value = String.format(Locale.ROOT, "%.3e", costs.seconds(cost, 1));
      text.append("# " + cost.meaning() + "\n" + cost.key() + "=" + value + "\n");
    }
    Path target = file.toAbsolutePath();
    Files.createDirectories(target.getParent());
    Path partial = Path.of(target + "." + ProcessHandle.current().pid() + ".partial");
    try {
      Files.writeString(partial, text);
      Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
