package dev.tartan.bench;

import dev.tartan.World;
import dev.tartan.array.NativeMemory;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs the cases that the harness names on each rank's pipe. */
final class Worker {
  private Worker() {}

  /** Takes a suite's class name and the folder of the pipes. */
  static void main(String[] args) {
    World.run(
        world -> {
          Suite suite =
              Class.forName("dev.tartan.bench." + args[0])
                  .asSubclass(Suite.class)
                  .getDeclaredConstructor()
                  .newInstance();
          try (BufferedReader cases =
              Files.newBufferedReader(Path.of(args[1], "" + world.rank()))) {
            world.comm().barrier();
            world.println("ready");
            for (String name = cases.readLine(); name != null; name = cases.readLine()) {
              Stopwatch watch = new Stopwatch(world.comm());
              suite.run(world, name, watch);
              NativeMemory.trim();
              world.comm().barrier();
              world.println(watch.resultLine());
            }
          }
        });
  }
}
