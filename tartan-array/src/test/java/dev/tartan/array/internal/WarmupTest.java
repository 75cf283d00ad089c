package dev.tartan.array.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class WarmupTest {
  @Test
  void loadsNothingUntilTheTwinHasWorked() {
    AtomicInteger loads = new AtomicInteger();
    Warmup warmup = new Warmup(100, () -> loads::incrementAndGet);
    assertFalse(warmup.ready(99));
    assertEquals(0, loads.get());
  }

  @Test
  void waitsUntilTheKernelStopsAllocating() throws InterruptedException {
    CountDownLatch allocatingRuns = new CountDownLatch(200);
    CountDownLatch compiled = new CountDownLatch(1);
    AtomicReference<Object> box = new AtomicReference<>();
    Runnable kernel =
        () -> {
          if (compiled.getCount() > 0) {
            box.set(new double[8]);
            allocatingRuns.countDown();
          }
        };
    Warmup warmup = new Warmup(1, () -> kernel);
    assertFalse(warmup.ready(1));
    allocatingRuns.await();
    assertFalse(warmup.ready(1));
    compiled.countDown();
    for (int pause = 0; pause < 6000 && !warmup.ready(1); pause++) {
      Thread.sleep(10);
    }
    assertTrue(warmup.ready(1));
  }
}
