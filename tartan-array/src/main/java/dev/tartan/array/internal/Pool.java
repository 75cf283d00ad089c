package dev.tartan.array.internal;

import dev.tartan.array.OutOfNativeMemoryException;
import java.lang.management.ManagementFactory;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Lends blocks of native memory, and reuses those that are released or dropped.
 *
 * <p>The collector does not feel off-heap bytes, so the pool counts them and asks for a collection
 * at a high-water mark: the bytes that survived the last one, plus headroom. While they take little
 * of the time, young collections come earlier: fresh pages cost more than they do. A program that
 * frees its memory by scopes causes neither.
 */
public final class Pool {
  public static final Pool SHARED = new Pool(Pool::configuredLimit);

  private static final long MIN_HEADROOM = 512L << 20;
  private static final long EARLY_HEADROOM = 64L << 20;

  /** Early collections lie this many times their own length apart. */
  private static final int EARLY_SPACING = 25;

  private final LongSupplier limitSource;
  private final ReferenceQueue<Object> dropped = new ReferenceQueue<>();
  private final List<Lease> leases = new ArrayList<>();

  /** Idle addresses by capacity; the least recently used size comes first. */
  private final Map<Long, ArrayDeque<Long>> idle = new LinkedHashMap<>(16, 0.75f, true);

  private long limit = -1;
  private long liveBytes;
  private long idleBytes;
  private long peakBytes;

  /** The bytes that have left users' scopes since the last collection, and may be dropped. */
  private long escapedBytes;

  private long highWater = MIN_HEADROOM;
  private long earlyMark = EARLY_HEADROOM;
  private long earlyFrom = System.nanoTime();

  Pool(LongSupplier limitSource) {
    this.limitSource = limitSource;
  }

  /**
   * Lends a block until the lease is ended or {@code owner} is collected.
   *
   * @param scoped whether a user's scope will soon end the lease, as it has this thread's others
   */
  synchronized Lease lend(Object owner, long bytes, boolean scoped) {
    if (bytes > limitBytes()) {
      throw refusal(bytes);
    }
    long capacity = SystemMemory.capacityFor(bytes);
    for (var gone = dropped.poll(); gone != null; gone = dropped.poll()) {
      end((Lease) gone);
    }
    long address = takeIdle(capacity);
    if (scoped && escapedBytes < EARLY_HEADROOM && liveBytes + capacity <= limit) {
      // A collection would find nothing, so the mark rises as if one had run.
      if (liveBytes + capacity > highWater) {
        highWater = markAbove(capacity);
      }
    } else if (address == 0 && liveBytes + capacity > Math.min(highWater, limit)) {
      if (!collectYoung(capacity)) {
        collect(capacity);
      }
      address = takeIdle(capacity);
    } else if (address == 0 && liveBytes > earlyMark && System.nanoTime() - earlyFrom >= 0) {
      collectYoung(capacity);
      address = takeIdle(capacity);
    }
    if (address == 0) {
      address = allocate(bytes, capacity);
    }
    Lease lease = new Lease(owner, dropped, address, capacity);
    lease.slot = leases.size();
    leases.add(lease);
    liveBytes += capacity;
    peakBytes = Math.max(peakBytes, liveBytes);
    return lease;
  }

  /** Takes a block back, and releases what was derived from its released buffers. */
  synchronized void end(Lease lease) {
    if (lease.ended) {
      return;
    }
    lease.ended = true;
    if (lease.slot != Lease.NO_SLOT) {
      recycle(lease);
    }
    if (lease.escaped) {
      escapedBytes = Math.max(0, escapedBytes - lease.capacity);
    }
    if (lease.dependents != null) {
      lease.dependents.stream().filter(Claim::isReleased).forEach(Claim::release);
      lease.dependents = null;
    }
  }

  /** Notes that no user's scope will end a lease after all. */
  synchronized void escape(Lease lease) {
    if (!lease.escaped) {
      lease.escaped = true;
      escapedBytes += lease.capacity;
    }
  }

  /** Makes a claim end with another, once nothing holds that one's block. */
  synchronized void attach(Claim claim, Claim owner) {
    claim.owner = owner;
    if (owner.lease.dependents == null) {
      owner.lease.dependents = new ArrayList<>();
    }
    owner.lease.dependents.removeIf(Claim::isOver);
    owner.lease.dependents.add(claim);
  }

  public synchronized long liveBytes() {
    return liveBytes;
  }

  public synchronized long idleBytes() {
    return idleBytes;
  }

  public synchronized long peakBytes() {
    return peakBytes;
  }

  public synchronized void resetPeak() {
    peakBytes = liveBytes;
  }

  public synchronized long limitBytes() {
    // Read late, so that a bad property is an ordinary exception and not a broken class.
    if (limit < 0) {
      limit = limitSource.getAsLong();
    }
    return limit;
  }

  public synchronized void trim() {
    collect(0);
    freeIdleDownTo(0);
  }

  private void recycle(Lease lease) {
    lease.clear();
    Lease last = leases.removeLast();
    if (last.slot != lease.slot) {
      last.slot = lease.slot;
      leases.set(last.slot, last);
    }
    liveBytes -= lease.capacity;
    idleBytes += lease.capacity;
    idle.computeIfAbsent(lease.capacity, _ -> new ArrayDeque<>()).push(lease.address);
  }

  /** Takes the block freed last, which is likeliest to be in cache. */
  private long takeIdle(long capacity) {
    ArrayDeque<Long> blocks = idle.get(capacity);
    if (blocks == null || blocks.isEmpty()) {
      return 0;
    }
    idleBytes -= capacity;
    return blocks.pop();
  }

  /** Returns whether it made ample room. What survives may be old garbage, so the mark stays. */
  private boolean collectYoung(long request) {
    long start = System.nanoTime();
    if (!Collector.collectYoung()) {
      earlyMark = Long.MAX_VALUE;
      return false;
    }
    endDropped();
    earlyMark = liveBytes + EARLY_HEADROOM;
    earlyFrom = start + (System.nanoTime() - start) * EARLY_SPACING;
    long mark = Math.min(highWater, limit);
    return liveBytes + Math.max(request, mark / 4) <= mark;
  }

  private void collect(long request) {
    Collector.collect();
    endDropped();
    earlyMark = liveBytes + EARLY_HEADROOM;
    highWater = markAbove(request);
  }

  private long markAbove(long request) {
    return liveBytes + Math.max(Math.max(MIN_HEADROOM, liveBytes / 2), request);
  }

  private void endDropped() {
    escapedBytes = 0;
    // The reference queue fills some time after a collection; a scan need not wait for it.
    leases.stream().filter(lease -> lease.refersTo(null)).toList().forEach(this::end);
  }

  private long allocate(long bytes, long capacity) {
    if (liveBytes + capacity > limit) {
      throw refusal(bytes);
    }
    freeIdleDownTo(Math.min(highWater, limit) - liveBytes - capacity);
    NodeBudget.claim(capacity, this::trim);
    long address = SystemMemory.allocate(capacity);
    if (address == 0) {
      NodeBudget.release(capacity);
      throw new OutOfNativeMemoryException(
          "the operating system refused " + ByteSize.describe(bytes) + " of memory");
    }
    return address;
  }

  private void freeIdleDownTo(long bytes) {
    var sizes = idle.entrySet().iterator();
    while (idleBytes > bytes && sizes.hasNext()) {
      var size = sizes.next();
      while (idleBytes > bytes && !size.getValue().isEmpty()) {
        SystemMemory.free(size.getValue().removeLast(), size.getKey());
        NodeBudget.release(size.getKey());
        idleBytes -= size.getKey();
      }
      if (size.getValue().isEmpty()) {
        sizes.remove();
      }
    }
  }

  private OutOfNativeMemoryException refusal(long bytes) {
    return new OutOfNativeMemoryException(
        "cannot allocate %s: %s of the %s allowed are in use (see -Dtartan.memory)"
            .formatted(
                ByteSize.describe(bytes), ByteSize.describe(liveBytes), ByteSize.describe(limit)));
  }

  private static long configuredLimit() {
    return Settings.bytes("tartan.memory")
        .orElseGet(
            () ->
                ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class)
                        .getTotalMemorySize()
                    / 10
                    * 9);
  }
}
