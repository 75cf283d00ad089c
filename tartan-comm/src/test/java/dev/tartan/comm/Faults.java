package dev.tartan.comm;

import dev.tartan.array.Monoid;
import dev.tartan.testkit.Subprocess;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/** Jobs in which rank 1 misbehaves while the others wait for it. */
final class Faults {
  private Faults() {}

  static void main(String[] args) {
    Communicator.run(
        comm -> {
          comm.barrier();
          if (comm.rank() == 1) {
            switch (args[0]) {
              case "throws" -> throwBesideALiveThread();
              case "exits" -> System.exit(0);
              case "dies" -> Subprocess.of("kill", "-KILL", ProcessHandle.current().pid()).run();
              default -> throw new IllegalArgumentException(args[0]);
            }
          }
          comm.allReduce(1.0, Monoid.SUM);
          System.out.println("went on");
        });
  }

  private static void throwBesideALiveThread() throws IOException {
    Thread.ofPlatform().daemon(false).start(LockSupport::park);
    throw new IOException("the planted cause");
  }
}
