package dev.tartan.internal.composite.krylov;

import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.op.Value;
import java.util.List;

/** What an iterative method found, and how well. */
public record Found(List<Value> tensors, int steps, double residual, boolean converged)
    implements Temporaries.Parts {
  public Found with(List<Value> others) {
    return new Found(others, steps, residual, converged);
  }

  @Override
  public List<?> parts() {
    return tensors;
  }
}
