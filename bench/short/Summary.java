import dev.tartan.Reductions;
import dev.tartan.Statistics;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.io.TensorFiles;

/** Reads a table, and gives its columns' moments, quartiles and correlations. */
void main(String[] args) {
  World.run(world -> run(world, Path.of(args[0])));
}

void run(World world, Path file) {
  Tensor table = TensorFiles.read(world, file);
  Tensor mean = table.mean(0);
  Tensor spread = Reductions.std(table, 0);
  Tensor quartiles = Statistics.quantile(table, new double[] {0.25, 0.5, 0.75}, 0);
  Tensor scores = table.sub(mean).div(spread);
  Tensor correlations = scores.transpose().matmul(scores).div(table.extent(0));
  Tensor counts = Statistics.histogram(table.get(":, 0"), 50).counts();
  Tensor moments = mean.sum().add(spread.sum());
  world.println(moments.add(quartiles.sum()).add(correlations.sum()).add(counts.max()).toDouble());
}
