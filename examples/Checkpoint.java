// A long computation that saves its state when it is told to stop, and goes on from there.
//
//   ./tartan run examples/Checkpoint.java FILE STEPS
//
// Each step rotates the rows of a matrix and adds 1, so that the least element counts the steps.

import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.Monoid;
import dev.tartan.io.TensorFiles;

static final int SIDE = 500;

void main(String[] args) {
  if (args.length != 2) {
    System.err.println("usage: Checkpoint.java FILE STEPS");
    System.exit(2);
  }
  // After SIGTERM the JVM lives, and its threads run, until every shutdown hook has returned.
  var stop = new AtomicBoolean();
  var saved = new CompletableFuture<Void>();
  Runnable hook =
      () -> {
        stop.set(true);
        saved.join();
      };
  Runtime.getRuntime().addShutdownHook(new Thread(hook));
  try {
    World.run(world -> compute(world, Path.of(args[0]), Long.parseLong(args[1]), stop));
  } finally {
    saved.complete(null);
  }
}

void compute(World world, Path file, long steps, AtomicBoolean stop) {
  Tensor state =
      Files.exists(file)
          ? TensorFiles.read(world.split(0), file)
          : world.split(0).fromLongFunction(at -> at[0] * SIDE + at[1], SIDE, SIDE);
  long step = state.min().toLong();
  world.println("from step " + step);
  // The signal reaches the ranks at different moments, so they decide together.
  while (step < steps && world.comm().allReduce(stop.get() ? 1 : 0, Monoid.MAX) == 0) {
    state = Shapes.roll(state, 1, 0).add(1);
    step++;
  }
  TensorFiles.write(state, file);
  world.println("saved step " + step);
}
