// Heat spreading through a cube with cold walls, by explicit steps, with a checkpoint.
//
//   ./tartan run examples/HeatDiffusion.java FOLDER STEPS [SIDE]
//
// It goes on from the newest checkpoint in FOLDER, whichever number of ranks wrote it.

import dev.tartan.Compiled;
import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Stencil;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.io.TensorFiles;

/** The diffusivity times the time step over the squared spacing; stable up to 1/6. */
static final double R = 0.125;

void main(String[] args) {
  if (args.length < 2 || args.length > 3) {
    System.err.println("usage: HeatDiffusion.java FOLDER STEPS [SIDE]");
    System.exit(2);
  }
  Path folder = Path.of(args[0]);
  int steps = Integer.parseInt(args[1]);
  int side = args.length > 2 ? Integer.parseInt(args[2]) : 64;
  double[] weights = {
    0, 0, 0, 0, R, 0, 0, 0, 0, //
    0, R, 0, R, 1 - 6 * R, R, 0, R, 0, //
    0, 0, 0, 0, R, 0, 0, 0, 0
  };
  Stencil diffuse = Stencil.of(weights, 3, 3, 3);

  World.run(
      world -> {
        int start = newestCheckpoint(Files.createDirectories(folder));
        Tensor heat =
            start == 0
                ? exact(world, side, 0)
                : TensorFiles.read(world.split(0), checkpoint(folder, start));
        heat =
            Compiled.of(in -> List.of(diffuse.apply(in.getFirst())))
                .repeat(steps, List.of(heat))
                .getFirst();
        int end = start + steps;
        TensorFiles.write(heat, checkpoint(folder, end));
        double error =
            Elementwise.abs(heat.sub(exact(world, heat.extent(0), end))).max().toDouble();
        world.println("steps " + start + " to " + end);
        world.println("hottest " + heat.max().toDouble());
        world.println("distance from the closed form " + error);
      });
}

/** A product of sines keeps its shape, and fades by the same factor at each step. */
Tensor exact(World world, long side, int steps) {
  double angle = Math.PI / (double) (side + 1);
  Tensor sine = Elementwise.sin(world.arange(side).add(1).mul(angle));
  double fading = 1 - 6 * R * (1 - Math.cos(angle));
  return Einsum.of("i,j,k->ijk", sine, sine, sine)
      .evaluate()
      .resplit(0)
      .mul(Math.pow(fading, steps));
}

Path checkpoint(Path folder, int step) {
  return folder.resolve("heat-" + step + ".npy");
}

int newestCheckpoint(Path folder) throws IOException {
  try (Stream<Path> files = Files.list(folder)) {
    return files
        .map(file -> file.getFileName().toString())
        .filter(name -> name.matches("heat-\\d+\\.npy"))
        .mapToInt(name -> Integer.parseInt(name.replaceAll("\\D", "")))
        .max()
        .orElse(0);
  }
}
