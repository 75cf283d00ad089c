package dev.tartan.cuda.internal;

import java.util.List;

/** What is the same on all CUDA devices. */
final class Hardware {
  static final String REGISTER = "register";
  static final String LANE = "lane";
  static final String WARP = "warp";
  static final String BLOCK = "block";
  static final List<String> TILE_LEVELS = List.of(REGISTER, LANE, WARP);

  static final int LANE_BITS = 5;
  static final int LANES = 1 << LANE_BITS;
  static final int BANKS = 32;
  static final int BANK_BYTES = 4;

  private Hardware() {}

  /** The bytes that an element takes in a register or in shared memory: at least a bank's word. */
  static int slotBytes(int elementBytes) {
    return Math.max(BANK_BYTES, elementBytes);
  }

  /** Shared memory serves a warp in phases, each of as many lanes as fill the banks once. */
  static int lanesPerPhase(int elementBytes) {
    return BANKS * BANK_BYTES / slotBytes(elementBytes);
  }
}
