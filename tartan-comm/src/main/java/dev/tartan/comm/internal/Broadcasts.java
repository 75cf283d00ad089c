package dev.tartan.comm.internal;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.internal.format.Descriptor;
import dev.tartan.comm.internal.format.Destination;
import dev.tartan.comm.internal.format.Fit;
import dev.tartan.comm.internal.format.Format;
import dev.tartan.comm.internal.format.Formats;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Broadcasts of values and of their descriptions. */
final class Broadcasts {
  /** What the root has, and the format in which this rank takes it. */
  record Announcement<A>(Descriptor descriptor, int code, @Nullable A example) {
    /** This may throw on some ranks alone, so it belongs in an agreed step. */
    Format<A> format() {
      Format<A> format = example == null ? Formats.ofCode(code) : Formats.of(example);
      format.requireHolds(descriptor);
      return format;
    }
  }

  private record Outgoing(Strided header, Strided data) {}

  private Broadcasts() {}

  static <A> A broadcast(Member member, @Nullable A value, int root) {
    Call call = member.call("broadcast");
    boolean isRoot = member.rank() == root;
    Outgoing outgoing =
        call.agree(
            () -> {
              call.root(root);
              if (!isRoot) {
                return new Outgoing(emptyHeader(call), Strided.empty(DType.INT8, 0));
              }
              Strided data = Formats.of(value).pack(requireNonNull(value)).contiguous();
              return new Outgoing(header(call, value, data), data);
            });
    Announcement<A> sent = announce(member, call, outgoing.header, value, root);
    if (isRoot) {
      call.agree();
      move(member, outgoing.data, root);
      return requireNonNull(value);
    }
    Destination<A> destination =
        call.agree(() -> Destination.fresh(sent.format(), sent.descriptor));
    move(member, destination.memory(), root);
    return destination.finish();
  }

  static <A> A broadcastInto(Member member, A array, int root) {
    Call call = member.call("broadcastInto");
    Destination<A> destination =
        call.agree(
            () -> {
              call.root(root);
              Format<A> format = Formats.of(array);
              format.requireArray();
              Descriptor descriptor = format.describe(array);
              call.fact("type", descriptor.element()).fact("shape", descriptor.visibleShape());
              return member.rank() == root
                  ? new Destination<>(format, format.pack(array).contiguous(), array, false)
                  : Destination.of(format, descriptor, array, Fit.EXACT);
            });
    move(member, destination.memory(), root);
    return destination.finish();
  }

  /** The root's header, made in a step that is then agreed. */
  static <A> Strided header(Call call, A value, Strided packed) {
    Strided header = Formats.of(value).describePacked(packed).encode(Formats.codeOf(value));
    call.offer(header.size());
    return header;
  }

  /** Room for the root's header. */
  static Strided emptyHeader(Call call) {
    call.offer(0);
    return Strided.empty(DType.INT8, Descriptor.MAX_BYTES);
  }

  static <A> Announcement<A> announce(
      Member member, Call call, Strided header, @Nullable A example, int root) {
    MemorySegment bytes = header.segment().asSlice(0, call.offers()[root]);
    member.transport().broadcast(bytes, root);
    return new Announcement<>(Descriptor.decode(bytes), Descriptor.labelOf(bytes), example);
  }

  private static void move(Member member, Strided data, int root) {
    member.transport().broadcast(data.segment(), root);
    boolean isRoot = member.rank() == root;
    member.count(isRoot ? data.byteSize() : 0, isRoot ? 0 : data.byteSize());
  }
}
