package dev.tartan.io;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.World;
import dev.tartan.array.internal.Axes;
import dev.tartan.testkit.Subprocess;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads what each format's own library writes. */
class PeerFilesTest {
  private static final Map<String, List<Peer.Case>> CASES = new HashMap<>();

  @TempDir static Path root;

  @ParameterizedTest
  @ValueSource(strings = {"hdf5", "netcdf", "scipy"})
  void readsRightOnAnyRanks(String script) {
    peer(script).assertRead(cases(script));
  }

  /** Only a process of its own can have the files' folder as its working directory. */
  @Test
  void anExternalLinkWorksFromABarePath() {
    cases("hdf5");
    Path folder = peer("hdf5").folder();
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    String classes = System.getProperty("java.class.path");
    String out =
        Subprocess.of(
                "env",
                "-C",
                folder,
                java,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classes,
                Shape.class.getName(),
                "mixed_latest.h5:external")
            .run()
            .succeeded()
            .out();
    assertEquals("(5, 7, 9)", out.strip());
  }

  static final class Shape {
    private Shape() {}

    static void main(String[] arguments) {
      System.out.println(
          Axes.format(TensorFiles.read(World.local(), Path.of(arguments[0])).shape()));
    }
  }

  private static List<Peer.Case> cases(String script) {
    return CASES.computeIfAbsent(script, _ -> peer(script).write());
  }

  private static Peer peer(String script) {
    return new Peer(script, root.resolve(script));
  }
}
