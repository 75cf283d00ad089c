package dev.tartan.array.internal.reduce;

/** The reductions of one array, each with NumPy's results and result type. */
public enum Reduction {
  SUM("sum"),
  PROD("prod"),
  MIN("min"),
  MAX("max"),
  MEAN("mean"),
  VAR("var"),
  STD("std"),
  ANY("any"),
  ALL("all"),
  COUNT_NONZERO("countNonzero"),
  ARGMIN("argmin"),
  ARGMAX("argmax"),
  NORM("norm"),
  NANSUM("nansum"),
  NANPROD("nanprod"),
  NANMIN("nanmin"),
  NANMAX("nanmax"),
  NANMEAN("nanmean"),
  NANVAR("nanvar"),
  NANSTD("nanstd"),
  NANARGMIN("nanargmin"),
  NANARGMAX("nanargmax");

  private final String label;

  Reduction(String label) {
    this.label = label;
  }

  /** Returns the name that users know. */
  public String label() {
    return label;
  }

  /** Returns the reduction that does the same to elements that cannot be NaN. */
  public Reduction withoutNanSkipping() {
    return name().startsWith("NAN") ? valueOf(name().substring("NAN".length())) : this;
  }

  /** Returns whether the reduction picks an element, and so has no result for none. */
  public boolean picksElement() {
    return switch (withoutNanSkipping()) {
      case MIN, MAX, ARGMIN, ARGMAX -> true;
      default -> false;
    };
  }
}
