package dev.tartan.cli;

import dev.tartan.World;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The {@code -n} option, and running a command's body on the ranks that it asks for. */
final class Ranks {
  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec command;

  @Option(
      names = "-n",
      paramLabel = "RANKS",
      description = "Runs on this many embedded ranks. Under mpirun, the launcher decides.")
  void setCount(int count) {
    if (count < 1 && command != null) {
      throw new ParameterException(command.commandLine(), "-n must be at least 1, not " + count);
    }
    System.setProperty("tartan.ranks", Integer.toString(count));
  }

  /** Runs {@code body} on every rank and returns the exit status. Bad input is reported once. */
  int run(World.Body body) {
    AtomicInteger status = new AtomicInteger();
    World.run(
        world -> {
          try {
            body.run(world);
          } catch (Exception failure) {
            if (!Failures.isBadInput(failure)) {
              throw failure;
            }
            status.set(world.rank() == 0 ? Failures.report(failure) : Failures.STATUS);
          }
        });
    return status.get();
  }
}
