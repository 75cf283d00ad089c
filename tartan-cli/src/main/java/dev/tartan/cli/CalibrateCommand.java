package dev.tartan.cli;

import dev.tartan.internal.WorldHandle;
import dev.tartan.internal.composite.calibration.Calibration;
import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.Costs;
import dev.tartan.plan.internal.cost.CostsFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures this machine's costs, and saves them where the planner looks. */
@Command(
    name = "calibrate",
    description = {
      "Fits the planner's costs to this machine, and saves them.",
      "Run it on an idle machine, on the ranks that your jobs use: 2 embedded ones by default."
    })
final class CalibrateCommand implements Callable<Integer> {
  private static final double SECONDS = 10;

  @Mixin Ranks ranks = new Ranks();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Saves here, in place of ${DEFAULT-VALUE}.")
  Path file = CostsFile.location();

  @Override
  public Integer call() {
    // One rank could not show what communication costs.
    System.getProperties().putIfAbsent("tartan.ranks", "2");
    return ranks.run(
        world -> {
          Costs costs =
              Calibration.measure(
                  WorldHandle.ranks(world), Calibration.probes(world.size()), SECONDS);
          world.comm().agree(() -> world.rank() == 0 ? save(costs) : file);
          for (Cost cost : Cost.values()) {
            world.println(
                String.format(
                    Locale.ROOT,
                    "%-15s %9.2e s  %s",
                    cost.key(),
                    costs.seconds(cost, 1),
                    cost.meaning()));
          }
          world.println("saved in " + file);
        });
  }

  private Path save(Costs costs) {
    try {
      CostsFile.write(costs, file);
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(file + ": cannot be written (" + e + ")", e);
    }
  }
}
