package dev.tartan.internal.exec.dense;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Broadcasts;
import dev.tartan.layout.internal.Transfer;
import dev.tartan.plan.internal.BoundedCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Brings the operands of an elementwise operation together. {@link Broadcasts} says where. */
public final class Alignment {
  private static final int CACHED = 128;

  /** Computes a window of the result from the operands' windows, which have its shape. */
  public interface Kernel {
    void run(List<Strided> inputs, Strided output);
  }

  private record Request(List<Distribution> operands, List<Integer> elementBytes) {}

  private record Meeting(Distribution result, List<Distribution> needed) {
    static Meeting of(Request request) {
      int[] bytes = request.elementBytes.stream().mapToInt(Integer::intValue).toArray();
      Distribution result = Broadcasts.result(request.operands, bytes);
      return new Meeting(
          result,
          request.operands.stream().map(d -> Broadcasts.operand(result, d.shape())).toList());
    }
  }

  private record Cache(BoundedCache<Request, Meeting> meetings) {}

  private final RankWorld world;
  private final List<Value> given;
  private final Meeting meeting;

  private Alignment(List<Value> given) {
    this.given = given;
    this.world = (RankWorld) given.getFirst().world();
    List<Distribution> distributions = new ArrayList<>(given.size());
    List<Integer> elementBytes = new ArrayList<>(given.size());
    boolean aligned = true;
    for (Value operand : given) {
      distributions.add(operand.distribution());
      elementBytes.add(operand.dtype().byteSize());
      aligned &= operand.distribution().equals(distributions.getFirst());
    }
    this.meeting =
        aligned
            ? new Meeting(distributions.getFirst(), distributions)
            : world
                .attachment(Cache.class, _ -> new Cache(new BoundedCache<>(CACHED)))
                .meetings()
                .get(new Request(distributions, elementBytes), Meeting::of);
  }

  /** Checks that operands of one world broadcast together. Not collective. */
  public static Alignment of(List<? extends Value> operands) {
    return new Alignment(List.copyOf(operands));
  }

  public RankWorld world() {
    return world;
  }

  /** The distribution, and so the shape, of the result. */
  public Distribution result() {
    return meeting.result;
  }

  /** Moves dense operands so that their shards broadcast against the result's. Collective. */
  public Strided[] arrays() {
    Strided[] moved = new Strided[given.size()];
    Arrays.setAll(moved, i -> DenseShard.of(given.get(i)).movedTo(meeting.needed.get(i)).array());
    return moved;
  }

  /**
   * Fills {@code output}, this rank's shard of the result, from dense operands. An operand that
   * must move is consumed as it arrives, and never stored. Collective; if the kernel throws, this
   * rank alone throws, once the exchange is over.
   */
  public void apply(Strided output, Kernel kernel) {
    long[] shape = output.shape();
    List<Strided> inputs = new ArrayList<>(given.size());
    for (int i = 0; i < given.size(); i++) {
      DenseShard view = Redistribution.view((DenseShard) given.get(i), meeting.needed.get(i));
      if (view == null) {
        try (MemoryScope _ = MemoryScope.open()) {
          moveAndApply(output, kernel);
        }
        return;
      }
      inputs.add(view.array().broadcastTo(shape));
    }
    kernel.run(inputs, output);
  }

  private void moveAndApply(Strided output, Kernel kernel) {
    int streamed = -1;
    List<Strided> inputs = new ArrayList<>(given.size());
    for (int i = 0; i < given.size(); i++) {
      DenseShard operand = (DenseShard) given.get(i);
      Distribution needed = meeting.needed.get(i);
      if (streamed < 0 && needed.equals(result()) && Redistribution.view(operand, needed) == null) {
        streamed = i;
        inputs.add(output); // Holds its place.
      } else {
        inputs.add(Redistribution.to(operand, needed).array().broadcastTo(output.shape()));
      }
    }
    if (streamed < 0) {
      kernel.run(inputs, output);
    } else {
      stream(streamed, inputs, output, kernel);
    }
  }

  private void stream(int streamed, List<Strided> inputs, Strided output, Kernel kernel) {
    DenseShard operand = (DenseShard) given.get(streamed);
    List<Throwable> failures = new ArrayList<>();
    Schedule.of(world, Transfer.of(operand.distribution(), result())).stream(
        operand.array(),
        (box, values) -> {
          List<Strided> windows = new ArrayList<>(inputs);
          windows.replaceAll(input -> Windows.target(box, input));
          windows.set(streamed, values);
          try {
            if (failures.isEmpty()) {
              kernel.run(windows, Windows.target(box, output));
            }
          } catch (RuntimeException | Error e) {
            failures.add(e);
          }
        });
    if (!failures.isEmpty()) {
      if (failures.getFirst() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) failures.getFirst();
    }
  }
}
