package dev.tartan.bench;

import dev.tartan.World;

/** Runs one dense case in a process of its own, so that its first call is the process's first. */
final class FirstCall {
  private FirstCall() {}

  /** Takes {@code first} or {@code warm}, the time to report, and the case. */
  static void main(String[] args) {
    World.run(
        world -> {
          Stopwatch watch = new Stopwatch(world.comm());
          new DenseBench().run(world, args[1], watch);
          String[] figures = watch.resultLine().split(" ", -1);
          figures[1] = args[0].equals("first") ? figures[2] : figures[1];
          world.println(String.join(" ", figures));
        });
  }
}
