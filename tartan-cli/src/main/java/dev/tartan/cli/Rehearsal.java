package dev.tartan.cli;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.io.TensorFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The training run of the start-up cache, which then holds the classes that this run loads, linked
 * and with their profiles. It runs without the Vector API, whose classes no cache can hold.
 */
final class Rehearsal {
  private static final String PROGRAM =
      """
      import dev.tartan.*;
      record Step(int count, double size) {}
      void main(String[] args) {
        List<Step> steps = IntStream.range(0, 3).mapToObj(i -> new Step(i, 0.5)).toList();
        World.run(world -> {
          Tensor x = world.arange(10).mul(steps.getLast().size());
          world.println("%d: %.3f %s".formatted(1, x.sum().toDouble(), steps) + args.length);
        });
      }
      """;

  private Rehearsal() {}

  /** Takes an empty folder, which should also be {@code XDG_CACHE_HOME}. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    // A module without classes goes through the code that adds the Vector API.
    VectorModule.add("java.se");
    String program = Files.writeString(folder.resolve("Program.java"), PROGRAM).toString();
    command("run", program);
    command("run", "-n", "2", "--", program);
    for (int ranks : new int[] {1, 2}) {
      World.run(
          ranks,
          world -> {
            new Workload(world).run();
            files(world, folder);
          });
    }
    String sparse = folder.resolve("sparse.mtx").toString();
    command("einsum", "ik,kj->ij", sparse, sparse, "--semiring", "plus-times", "-n", "1");
    command("einsum", "ij->j", folder.resolve("dense.npy").toString(), "-o", sparse);
    command("info", folder.resolve("dense.csv").toString());
    command("plan", "ik,kj->ij", "--sizes", "i=900,j=900,k=900", "--ranks", "8");
  }

  private static void files(World world, Path folder) {
    Tensor dense = world.random(1).normal(300, 10);
    for (String name : List.of("dense.npy", "dense.npz", "dense.csv", "dense.h5")) {
      TensorFiles.write(dense, folder.resolve(name));
      Tensor _ = TensorFiles.read(world, folder.resolve(name));
    }
    for (String name : List.of("sparse.mtx", "sparse.tns.gz")) {
      TensorFiles.write(world.eye(40).toSparse(), folder.resolve(name));
      Tensor _ = TensorFiles.read(world, folder.resolve(name));
    }
  }

  private static void command(String... words) {
    if (Main.execute(words) != 0) {
      throw new IllegalStateException("tartan " + String.join(" ", words) + " failed");
    }
  }
}
