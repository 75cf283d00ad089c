package dev.tartan.cli;

import dev.tartan.array.NativeMemory;
import dev.tartan.array.internal.ByteSize;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.blas.OpenBlas;
import dev.tartan.comm.internal.mpi.MpiJob;
import picocli.CommandLine.Command;

/** Reports what this machine offers. */
@Command(
    name = "doctor",
    description = "Reports the JDK, SIMD, BLAS, MPI and GPU that Tartan finds.")
final class DoctorCommand implements Runnable {
  @Override
  public void run() {
    row("JDK", Runtime.version() + " in " + System.getProperty("java.home"));
    row("threads", Parallel.processThreads() + " (-Dtartan.threads)");
    row("memory", ByteSize.format((double) NativeMemory.limitBytes()) + " (-Dtartan.memory)");
    row("SIMD", Simd.AVAILABLE ? Simd.VECTOR_BYTES * Byte.SIZE + "-bit vectors" : "none");
    row("BLAS", OpenBlas.describe());
    MpiJob.describeLibraries().forEach(library -> row("MPI", library));
    row("GPU", "not used: this version runs on the CPU alone");
  }

  private static void row(String topic, String finding) {
    System.out.printf("%-8s %s%n", topic, finding);
  }
}
