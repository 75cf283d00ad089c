package dev.tartan.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Debian's two MPI launchers, with flags that keep traffic on shared memory and loopback. */
public enum MpiLauncher {
  OPEN_MPI("mpirun.openmpi", "--oversubscribe --mca btl self,vader --mca oob_tcp_if_include lo"),
  MPICH("mpirun.mpich", "-launcher fork -hosts 127.0.0.1 -iface lo");

  private final String program;
  private final String flags;

  MpiLauncher(String program, String flags) {
    this.program = program;
    this.flags = flags;
  }

  /** Returns {@code job} under this launcher, or skips the test if it is not installed. */
  public Subprocess launch(int ranks, Subprocess job) {
    Prerequisite.require(isInstalled(), program + " is not installed");
    List<String> prefix = new ArrayList<>(List.of(program));
    prefix.addAll(List.of(flags.split(" ", -1)));
    if (this == OPEN_MPI && "root".equals(System.getProperty("user.name"))) {
      prefix.add("--allow-run-as-root");
    }
    prefix.addAll(List.of("-n", Integer.toString(ranks)));
    return job.under(prefix).environment(Map.of("UCX_TLS", "self,sm"));
  }

  /**
   * Returns {@code job} as three ranks on two network namespaces joined by TCP. Its last line of
   * output is the number of bytes that the second host sent.
   */
  public Subprocess launchOnTwoHosts(Subprocess job) {
    Prerequisite.require(isInstalled(), program + " is not installed");
    return job.under(
        List.of(Checkout.path("tartan-testkit/src/main/sh/two-hosts").toString(), name()));
  }

  private boolean isInstalled() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getenv().getOrDefault("PATH", ""))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
  }
}
