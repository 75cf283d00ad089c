package dev.tartan.comm.internal;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Reduce;
import dev.tartan.comm.Request;
import dev.tartan.comm.internal.format.Descriptor;
import dev.tartan.comm.internal.format.Destination;
import dev.tartan.comm.internal.format.Fit;
import dev.tartan.comm.internal.format.Format;
import dev.tartan.comm.internal.format.Formats;
import dev.tartan.comm.internal.transport.NativeReduction;
import dev.tartan.comm.internal.transport.Pending;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks a reduction's operands, and hands it to the transport or to {@link OrderedFold}. */
public final class Reduction<A> implements Reduce<A> {
  /**
   * Checked operands. The source and the destination's memory are disjoint, or the same.
   *
   * @param units the source as rows that can be combined apart from each other
   */
  private record Operands<A>(Combiner combiner, Strided units, Destination<A> destination) {
    MemorySegment target() {
      return destination.memory().segment();
    }
  }

  private final Member member;
  private final A data;
  private final Supplier<Combiner> combiner;
  private final @Nullable Monoid monoid;
  private boolean hasTarget;
  private @Nullable A target;

  Reduction(Member member, A data, Monoid monoid) {
    this(member, data, () -> Combiner.of(monoid), monoid);
  }

  Reduction(Member member, A data, Supplier<Combiner> combiner) {
    this(member, data, combiner, null);
  }

  private Reduction(Member member, A data, Supplier<Combiner> combiner, @Nullable Monoid monoid) {
    this.monoid = monoid;
    this.member = member;
    this.data = data;
    this.combiner = combiner;
  }

  @Override
  public Reduce<A> into(A array) {
    hasTarget = true;
    target = array;
    return this;
  }

  @Override
  public Reduce<A> inPlace() {
    return into(data);
  }

  @Override
  public A toAll() {
    if (monoid != null
        && data instanceof Strided source
        && target instanceof Strided into
        && Shortcuts.allReduce(member, source, monoid, into)) {
      return target;
    }
    return Scoped.run(
        data,
        target,
        () -> {
          Call call = member.call("allReduce");
          Operands<A> operands = call.agree(() -> prepare(call, Optional::of));
          NativeReduction direct = nativeReduction(operands);
          if (direct != null) {
            direct.toAll(operands.units.segment(), operands.target());
          } else {
            fold(call, operands).toAll(operands.destination.memory());
          }
          return finish(operands);
        });
  }

  @Override
  public Request<A> startToAll() {
    Call call = member.call("startAllReduce");
    Background background = new Background(member, call);
    Operands<A> operands = background.prepare(() -> prepare(call, Optional::of));
    Strided result = operands.destination.memory();
    // Strict ranks may not enter MPI's collective before they know that their calls match.
    NativeReduction direct = member.state().isStrict() ? null : nativeReduction(operands);
    if (direct != null) {
      Supplier<Pending> pending =
          () ->
              background.start(
                  () -> direct.startToAll(operands.units.segment(), operands.target()));
      List<Strided> arrays = List.of(operands.units, result);
      return Operation.of(member, "allReduce", pending, arrays, () -> finish(operands));
    }
    OrderedFold fold = fold(call, operands);
    Strided all = background.prepare(() -> MemoryScope.detach(fold.roomForAll()));
    return Operation.of(
        member,
        "allReduce",
        () -> background.start(() -> fold.startGathering(all)),
        List.of(operands.units, all),
        () -> {
          fold.foldGathered(all, result);
          all.release();
          return finish(operands);
        });
  }

  @Override
  public A toRoot(int root) {
    return Scoped.run(
        data,
        target,
        () -> {
          Call call = member.call("reduce");
          Operands<A> operands =
              call.prepare(
                  () -> {
                    call.root(root);
                    Formats.of(data).requireArray();
                    return prepare(
                        call, all -> Optional.of(all).filter(_ -> member.rank() == root));
                  });
          NativeReduction direct = nativeReduction(operands);
          if (direct != null) {
            Strided source = call.agree(() -> apartFromTarget(operands));
            direct.toRoot(source.segment(), operands.target(), root);
          } else {
            fold(call, operands).toRoot(operands.destination.memory(), root);
          }
          return finish(operands);
        });
  }

  /** MPICH 4 crashes when MPI_Reduce works in place at a root other than 0. */
  private static Strided apartFromTarget(Operands<?> operands) {
    Strided source = operands.units;
    return source.mayOverlap(operands.destination.memory()) ? source.copy() : source;
  }

  @Override
  public A scatter(long... counts) {
    return Scoped.run(
        data,
        target,
        () -> {
          Call call = member.call("reduceScatter");
          Operands<A> operands =
              call.prepare(
                  () -> {
                    long[] rows = rowsOfEachRank(counts);
                    call.fact("counts", rows);
                    return prepare(call, all -> Optional.of(all.withRows(rows[member.rank()])));
                  });
          long[] units = rowsOfEachRank(counts);
          long unitsPerRow = operands.units.extent(0) / Math.max(1, Parts.packed(units).total());
          Arrays.setAll(units, rank -> units[rank] * unitsPerRow);
          fold(call, operands).scatter(Parts.packed(units), operands.destination.memory());
          long own = operands.destination.memory().byteSize();
          member.count(operands.units.byteSize() - own, own * (member.size() - 1));
          return operands.destination.finish();
        });
  }

  private long[] rowsOfEachRank(long[] counts) {
    Format<A> format = Formats.of(data);
    format.requireArray();
    long rows = format.describe(data).rows();
    if (counts.length == 0) {
      return Parts.balanced(rows, member.size()).counts();
    }
    Parts parts = Parts.packed(Parts.checked("counts", counts, member.size(), "ranks"));
    if (parts.total() != rows) {
      throw new IllegalArgumentException(
          "the counts add up to %d rows, but the data has %d".formatted(parts.total(), rows));
    }
    return parts.counts();
  }

  @Override
  public A scan() {
    return prefix("scan", true);
  }

  @Override
  public A exscan() {
    return prefix("exscan", false);
  }

  private A prefix(String operation, boolean inclusive) {
    return Scoped.run(
        data,
        target,
        () -> {
          Call call = member.call(operation);
          Operands<A> operands =
              call.prepare(
                  () -> {
                    boolean always = inclusive || monoid != null;
                    if (!always) {
                      Formats.of(data).requireArray();
                    }
                    return prepare(
                        call, all -> Optional.of(all).filter(_ -> always || member.rank() > 0));
                  });
          Strided result = operands.destination.memory();
          fold(call, operands).prefix(result, inclusive);

          if (!inclusive && member.rank() == 0 && monoid != null) {
            result.copyFrom(identity(MonoidOps.of(monoid), result.dtype()));
          }
          return finish(operands);
        });
  }

  private static Strided identity(MonoidOps monoid, DType dtype) {
    return dtype.isFloating() || dtype.isComplex()
        ? Strided.scalar(dtype, monoid.doubleIdentity())
        : Strided.scalar(dtype, monoid.longIdentity(dtype));
  }

  /** Checks everything local. {@code share} gives this rank's part of the result, if it has one. */
  private Operands<A> prepare(Call call, Function<Descriptor, Optional<Descriptor>> share) {
    Format<A> format = Formats.of(data);
    Combiner operator = combiner.get();
    Strided given = format.pack(data);
    Descriptor all = format.describePacked(given);
    operator.requireApplies(format, all);
    describe(call, all.element(), all.visibleShape(), operator.name());
    Optional<Descriptor> wanted = share.apply(all);
    A buffer = wanted.isEmpty() || !hasTarget ? null : requireNonNull(target, "the target is null");
    Destination<A> destination =
        Destination.of(format, wanted.orElseGet(() -> all.withRows(0)), buffer, Fit.EXACT);
    if (buffer instanceof Strided view) {
      Overlap.requireSameOrApart(given, view);
    }
    Strided source = given.contiguous();
    boolean isFlat = operator instanceof Combiner.OfRecords || source.ndim() == 1;
    return new Operands<>(operator, isFlat ? source : source.reshape(source.size()), destination);
  }

  static Call describe(Call call, String element, long[] shape, String operator) {
    return call.fact("type", element).fact("shape", shape).fact("operator", operator);
  }

  private @Nullable NativeReduction nativeReduction(Operands<A> operands) {
    return monoid == null
        ? null
        : member.transport().nativeReduction(monoid, operands.units.dtype(), operands.units.size());
  }

  private OrderedFold fold(Call call, Operands<A> operands) {
    return new OrderedFold(member, call, operands.combiner, operands.units);
  }

  private A finish(Operands<A> operands) {
    member.count(operands.units.byteSize(), operands.destination.memory().byteSize());
    return operands.destination.finish();
  }
}
