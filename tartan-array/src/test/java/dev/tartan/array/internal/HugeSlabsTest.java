package dev.tartan.array.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class HugeSlabsTest {
  private record Block(long address, long capacity, long mark) {}

  @Test
  void freeingABlockLeavesItsNeighboursAlone() {
    SplittableRandom random = new SplittableRandom(3);
    List<Block> live = new ArrayList<>();
    for (int step = 1; step <= 200 || !live.isEmpty(); step++) {
      if (step <= 200 && live.size() < 12) {
        long capacity = SystemMemory.capacityFor(random.nextLong(512 << 10, 3 << 20));
        Block block = new Block(SystemMemory.allocate(capacity), capacity, step);
        Raw.setLong(block.address, step);
        Raw.setLong(block.address + capacity - Long.BYTES, step);
        live.add(block);
      } else {
        Block block = live.remove(random.nextInt(live.size()));
        assertEquals(block.mark, Raw.getLong(block.address));
        assertEquals(block.mark, Raw.getLong(block.address + block.capacity - Long.BYTES));
        SystemMemory.free(block.address, block.capacity);
      }
    }
  }
}
