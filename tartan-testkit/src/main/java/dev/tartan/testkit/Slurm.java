package dev.tartan.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A Slurm cluster of two nodes with two CPUs each, which lasts as long as one command. */
public final class Slurm {
  private Slurm() {}

  /** Returns {@code command} on the cluster's head node, or skips the test. */
  public static Subprocess beside(Subprocess command) {
    Prerequisite.require(Files.exists(Path.of("/usr/sbin/slurmd")), "slurm-wlm is not installed");
    Prerequisite.require("root".equals(System.getProperty("user.name")), "slurmd needs root");
    return command.under(
        List.of(Checkout.path("tartan-testkit/src/main/sh/two-node-slurm").toString()));
  }
}
