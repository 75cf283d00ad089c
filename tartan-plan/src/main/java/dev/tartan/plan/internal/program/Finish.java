package dev.tartan.plan.internal.program;

import dev.tartan.layout.Distribution;
import java.util.List;

/**
 * What follows the last step: moving the product to its final distribution, and then adding the
 * addend. All partial sums are gone by now, so the addend counts exactly once.
 *
 * @param sparse whether the result is sparse
 */
public record Finish(Distribution distribution, boolean sparse, List<Stage> stages) {}
