package dev.tartan.cli;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.tartan.array.NativeMemory;
import dev.tartan.array.internal.ByteSize;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.blas.OpenBlas;
import dev.tartan.comm.internal.mpi.MpiJob;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import picocli.CommandLine.Command;

/** Reports what this machine offers. */
@Command(
    name = "doctor",
    description = "Reports the JDK, SIMD, BLAS, MPI and GPU that Tartan finds.")
final class DoctorCommand implements Runnable {
  @Override
  public void run() {
    row("JDK", Runtime.version() + " in " + System.getProperty("java.home"));
    row("start", startUpCache());
    row("threads", Parallel.processThreads() + " (-Dtartan.threads)");
    row("memory", ByteSize.format((double) NativeMemory.limitBytes()) + " (-Dtartan.memory)");
    row("SIMD", Simd.AVAILABLE ? Simd.VECTOR_BYTES * Byte.SIZE + "-bit vectors" : "none");
    row("BLAS", OpenBlas.describe());
    MpiJob.describeLibraries().forEach(library -> row("MPI", library));
    row("GPU", "not used: this version runs on the CPU alone");
  }

  private static String startUpCache() {
    var jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    String cache = jvm.getVMOption("AOTCache").getValue();
    return !cache.isEmpty() && System.getProperty("java.vm.info").contains("sharing")
        ? "from the cache " + Path.of(cache).normalize()
        : "slow, as no start-up cache fits this JDK, these jars and options; run tartan prepare";
  }

  private static void row(String topic, String finding) {
    System.out.printf("%-8s %s%n", topic, finding);
  }
}
