package dev.tartan.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** Has the JDK make an AOT cache from the {@link Rehearsal}, where the start script looks. */
@Command(
    name = "prepare",
    description = {
      "Makes the start-up cache for this JDK, beside the jars.",
      "Run it once after unpacking the archive or changing the JDK."
    })
final class PrepareCommand implements Callable<Integer> {
  /** The start script names the cache in this property, whether or not it exists. */
  static final String CACHE = "tartan.internal.cache";

  /** The rehearsal must not see a launcher's variables, or it would join that MPI job. */
  private static final Set<String> KEPT_VARIABLES =
      Set.of("HOME", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PATH");

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (System.getProperty(CACHE) == null) {
      throw new IllegalArgumentException(
          "a start-up cache serves one folder of jars; unset TARTAN_CLASSPATH, or set it to FOLDER/*");
    }
    Path cache = Path.of(System.getProperty(CACHE)).toAbsolutePath().normalize();
    if (!Files.isWritable(cache.getParent())) {
      throw new IOException(cache.getParent() + ": cannot be written; ask its owner to run this");
    }
    Path scratch = Files.createTempDirectory(cache.getParent(), ".preparing");
    try {
      Path made = rehearse(scratch);
      Path sum = scratch.resolve("sum");
      new ProcessBuilder("cksum")
          .redirectInput(made.toFile())
          .redirectOutput(sum.toFile())
          .start()
          .waitFor();
      publish(made, cache);
      publish(sum, Path.of(cache + ".sum"));
    } finally {
      try (Stream<Path> files = Files.walk(scratch)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
    System.out.println("saved in " + cache);
    return 0;
  }

  private static void publish(Path made, Path place) throws IOException {
    Files.setPosixFilePermissions(made, PosixFilePermissions.fromString("rw-r--r--"));
    Files.move(made, place, ATOMIC_MOVE);
  }

  private static Path rehearse(Path scratch) throws IOException, InterruptedException {
    Path made = scratch.resolve("made.aot");
    Path log = scratch.resolve("log");
    List<String> words = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> !option.matches("-XX:AOTCache=.*|-Xlog.*|-Dtartan\\.(?!blas).*"))
        .forEach(words::add);
    words.addAll(
        List.of(
            // A program then runs these methods in quick code without profiling, and spends the
            // costly last tier only on those that it makes very hot itself.
            "-XX:TieredStopAtLevel=3",
            "-XX:Tier3InvocationThreshold=10",
            "-XX:Tier3MinInvocationThreshold=5",
            "-XX:Tier0InvokeNotifyFreqLog=2",
            // Machine code would tie the cache to this kind of processor.
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-AOTAdapterCaching",
            "-XX:AOTCacheOutput=" + made,
            "-cp",
            System.getProperty("java.class.path"),
            Rehearsal.class.getName(),
            scratch.toString()));
    ProcessBuilder builder = new ProcessBuilder(words);
    builder.environment().keySet().retainAll(KEPT_VARIABLES);
    builder.environment().put("XDG_CACHE_HOME", scratch.toString());
    int status = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start().waitFor();
    if (status != 0 || !Files.exists(made)) {
      List<String> lines = Files.readAllLines(log);
      lines.removeIf(line -> line.contains("[warning]"));
      throw new IOException(
          "the start-up cache could not be made:\n"
              + String.join("\n", lines.subList(Math.max(0, lines.size() - 20), lines.size())));
    }
    return made;
  }
}
