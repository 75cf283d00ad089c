package dev.tartan.array.internal.contract;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.contract.Job.Operand;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.Nests;
import java.util.ArrayList;
import java.util.List;

/** Cuts a job into one part for each thread. Parts share nothing, so they never wait. */
final class Scheduler {
  /** The largest output of which each thread may hold a partial sum. */
  private static final long PARTIAL_SUM_BYTES = 2 << 20;

  /** Moving an element through memory takes about as long as this many multiplications. */
  private static final long ELEMENT_COST = 16;

  private static final long WORK_PER_THREAD = 1 << 20;

  /** Cuts fall on multiples of this where they can, to keep vectors and cache lines whole. */
  private static final long CUT_GRANULE = 16;

  private Scheduler() {}

  static void run(Job job) {
    if (job.work() <= Routes.TINY_WORK) {
      Staging.run(job);
    } else if (!sumFirst(job) && !sumFirst(job.swapped())) {
      runInParts(job, parts(job));
    }
  }

  /** Whether a job would go to one engine as it is, on this thread. */
  static boolean runsWhole(Job job) {
    for (Axis axis : job.axes()) {
      if (axis.c() == 0 ? axis.a() == 0 || axis.b() == 0 : axis.a() == 0 && axis.b() == 0) {
        return false;
      }
    }
    return parts(job) == 1;
  }

  private static int parts(Job job) {
    double cost = (double) job.work() + ELEMENT_COST * job.traffic();
    return Parallel.parts((long) cost, WORK_PER_THREAD);
  }

  /** Sums {@code a} over the axes that only it has, so that the product need not repeat it. */
  private static boolean sumFirst(Job job) {
    // Max-times does not distribute over negative numbers, which nothing here rules out.
    if (job.elements(Role.A) == job.work() || job.ring().kind() == SemiringOps.Kind.MAX_TIMES) {
      return false;
    }
    List<Axis> own = new ArrayList<>();
    List<Axis> shared = new ArrayList<>();
    for (Axis axis : job.axes()) {
      (axis.a() != 0 && axis.b() == 0 && axis.c() == 0 ? own : shared).add(axis);
    }
    if (own.isEmpty()) {
      return false;
    }
    Job rest = job.with(Role.A, job.a(), shared, job.add());
    List<Axis> compact = rest.compacted(Role.A, job.dtype().byteSize());
    for (int i = 0; i < compact.size(); i++) {
      Axis axis = rest.axes().get(i);
      if (axis.a() != 0) {
        own.add(new Axis(axis.extent(), axis.a(), 0, compact.get(i).a()));
      }
    }
    Strided sums = Strided.empty(job.dtype(), rest.elements(Role.A));
    try {
      sum(job.ring(), job.a(), Operand.of(sums), own, false);
      run(job.with(Role.A, Operand.of(sums), compact, job.add()));
    } finally {
      sums.release();
    }
    return true;
  }

  private static void sum(
      SemiringOps ring, Operand terms, Operand out, List<Axis> axes, boolean add) {
    Strided one = Contraction.one(out.dtype().realType(), ring);
    try {
      run(new Job(ring, terms, Operand.of(one), out, axes, add));
    } finally {
      one.release();
    }
  }

  private static void runInParts(Job job, int parts) {
    if (parts == 1) {
      runHere(job);
      return;
    }
    boolean smallOutput = job.elements(Role.C) * job.dtype().byteSize() <= PARTIAL_SUM_BYTES;
    int axis = cheapestCut(job, parts, smallOutput);
    if (axis >= 0 && job.axes().get(axis).c() == 0) {
      splitSum(job, axis, (int) Math.min(parts, job.axes().get(axis).extent()));
      return;
    }
    Gram gram = Gram.find(job);
    if (gram != null) {
      gram.run(parts);
    } else {
      List<Job> jobs = new ArrayList<>();
      bisect(job, parts, jobs);
      Parallel.tasks(jobs.size(), i -> Staging.run(jobs.get(i)));
    }
  }

  private static void runHere(Job job) {
    Gram gram = Gram.find(job);
    if (gram != null) {
      gram.run(1);
    } else {
      Staging.run(job);
    }
  }

  private static void bisect(Job job, int parts, List<Job> jobs) {
    int axis = parts == 1 ? -1 : cheapestCut(job, 2, false);
    if (axis < 0) {
      jobs.add(job);
      return;
    }
    long extent = job.axes().get(axis).extent();
    long cut = Math.max(1, cut(extent, parts, parts / 2));
    bisect(job.slice(axis, 0, cut), parts / 2, jobs);
    bisect(job.slice(axis, cut, extent), parts - parts / 2, jobs);
  }

  private static long cut(long extent, int parts, int part) {
    long even = Parallel.boundary(extent, parts, part);
    boolean roomy = extent >= 16 * CUT_GRANULE * parts && part < parts;
    return roomy ? even / CUT_GRANULE * CUT_GRANULE : even;
  }

  /** The axis whose largest part is quickest, counting the arrays that every part must read. */
  private static int cheapestCut(Job job, int parts, boolean maySplitSums) {
    int best = -1;
    double lowest = Double.POSITIVE_INFINITY;
    for (int i = 0; i < job.axes().size(); i++) {
      Axis axis = job.axes().get(i);
      if (axis.c() == 0 && !maySplitSums) {
        continue;
      }
      long steps = Math.ceilDiv(axis.extent(), parts);
      double share = (double) steps / (double) axis.extent();
      double cost = share * (double) job.work();
      for (Role role : Role.values()) {
        double stretch = (double) Math.abs(axis.stride(role)) * (double) steps;
        // Short stretches waste cache lines and prefetches; partial sums are read again.
        double part = stretch > 0 ? share * (1 + 1024 / stretch) : role == Role.C ? 4 : 1;
        cost += ELEMENT_COST * part * (double) job.elements(role);
      }
      if (cost < lowest) {
        best = i;
        lowest = cost;
      }
    }
    return best;
  }

  /** Gives each thread a part of a sum and an output of its own, then adds those in order. */
  private static void splitSum(Job job, int axis, int parts) {
    int bytes = job.dtype().byteSize();
    long partBytes = Math.ceilDiv(job.elements(Role.C) * bytes, 64) * 64;
    Strided partials = Strided.empty(job.dtype(), parts * partBytes / bytes);
    try {
      Operand first = Operand.of(partials);
      long extent = job.axes().get(axis).extent();
      Parallel.tasks(
          parts,
          i -> {
            Job part = job.slice(axis, cut(extent, parts, i), cut(extent, parts, i + 1));
            Operand own = first.plus(i * partBytes);
            runHere(part.with(Role.C, own, part.compacted(Role.C, bytes), false));
          });
      List<Axis> merge = new ArrayList<>();
      long stride = bytes;
      for (Axis kept : Nests.sorted(job.axes(), Role.C)) {
        if (kept.c() != 0) {
          merge.add(new Axis(kept.extent(), stride, 0, kept.c()));
          stride *= kept.extent();
        }
      }
      merge.add(new Axis(parts, partBytes, 0, 0));
      try (Parallel.Budget _ = Parallel.limit(1)) {
        sum(job.ring(), first, job.c(), merge, job.add());
      }
    } finally {
      partials.release();
    }
  }
}
