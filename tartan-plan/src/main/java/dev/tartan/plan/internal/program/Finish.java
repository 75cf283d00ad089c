package dev.tartan.plan.internal.program;

import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.mapping.Spread;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows the last step: moving the product to its final distribution, and then adding the
 * addend. All partial sums are gone by now, so the addend counts exactly once.
 *
 * @param sparse whether the result is sparse
 * @param spread how the product first gets the result's axes, if it lacks some
 */
public record Finish(
    Distribution distribution, boolean sparse, @Nullable Spread spread, List<Stage> stages) {}
