package dev.tartan.internal.exec;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.internal.op.Worlds;
import dev.tartan.layout.Distribution;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/** Takes tensors that are whole on each rank into another world. */
final class Visits {
  private static final int CHECKSUM_CHUNK = 1 << 30;

  /** No checksum is negative. */
  private static final long NOT_WHOLE = -1;

  private Visits() {}

  static Shard admit(RankWorld host, Shard guest, boolean compared) {
    if (compared) {
      requireAlike(host, guest);
    }
    return guest.relabelled(host, Distribution.replicated(host.size(), guest.shape()));
  }

  /** A replicated tensor must have the same bits on every rank. */
  private static void requireAlike(RankWorld host, Shard guest) {
    String type = guest.type().toString();
    long[] own =
        host.fallible(
            () ->
                new long[] {type.hashCode(), Worlds.isWhole(guest) ? checksum(guest) : NOT_WHOLE});
    long[] all = host.meet().allGather(own);
    for (int rank = 0; rank < host.size(); rank++) {
      if (all[2 * rank + 1] == NOT_WHOLE) {
        throw Worlds.refusal(guest.world(), host);
      }
    }
    for (int rank = 1; rank < host.size(); rank++) {
      if (all[2 * rank] != all[0]) {
        throw refusal("shapes or types", rank, ", and this rank's is " + type);
      }
      if (all[2 * rank + 1] != all[1]) {
        throw refusal("values", rank, "");
      }
    }
  }

  private static IllegalArgumentException refusal(String what, int rank, String detail) {
    return new IllegalArgumentException(
        ("an operand from a smaller world must be the same on every rank, but the %s differ between ranks 0 and %d%s;"
                + " join the ranks' parts with fromLocal, or send one with Layouts.toWorld")
            .formatted(what, rank, detail));
  }

  private static long checksum(Shard guest) {
    List<Strided> arrays = guest.arrays();
    if (guest instanceof SparseShard sparse) {
      arrays = new ArrayList<>(List.of(sparse.block().values(), sparse.fill().toArray()));
      for (Indices axis : sparse.block().tuples().axes()) {
        arrays.add(axis.array().as(DType.INT64));
      }
    }
    CRC32C sum = new CRC32C();
    for (Strided array : arrays) {
      MemorySegment bytes = array.contiguous().segment();
      for (long at = 0; at < bytes.byteSize(); at += CHECKSUM_CHUNK) {
        sum.update(
            bytes.asSlice(at, Math.min(CHECKSUM_CHUNK, bytes.byteSize() - at)).asByteBuffer());
      }
    }
    return sum.getValue();
  }
}
