package dev.tartan.cli;

import dev.tartan.Elementwise;
import dev.tartan.Reductions;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.TensorData;
import dev.tartan.Tiled;
import dev.tartan.array.internal.Axes;
import dev.tartan.io.internal.SparseTensors;
import dev.tartan.layout.internal.Distributions;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The facts and figures that {@code tartan info} shows. */
final class Summary {
  private Summary() {}

  /** A sparse tensor's figures are those of its stored entries. NaN is left out. Collective. */
  static Map<String, String> of(Tensor tensor) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("shape", Axes.format(tensor.shape()));
    facts.put("dtype", tensor.dtype().numpyName());
    facts.put("storage", tensor.isSparse() ? "sparse" : Tiled.isTiled(tensor) ? "tiled" : "dense");
    Tensor values = tensor;
    long occupied;
    if (tensor.isSparse()) {
      values = tensor.world().fromLocal(SparseTensors.entriesToWrite(tensor).values());
      occupied = Sparse.nnz(tensor);
      facts.put("entries", Long.toString(occupied));
      facts.put("fill", TensorData.format(tensor.world().of(SparseTensors.fill(tensor).toArray())));
    } else {
      occupied = Reductions.countNonzero(tensor).toLong();
      facts.put("nonzero", Long.toString(occupied));
    }
    double elements = Distributions.elements(tensor.distribution());
    if (elements > 0) {
      facts.put("density", String.format(Locale.ROOT, "%.4g", (double) occupied / elements));
    }
    addFigures(values, tensor.isSparse() ? " of entries" : "", facts);
    return facts;
  }

  private static void addFigures(Tensor values, String of, Map<String, String> facts) {
    long nans = Reductions.countNonzero(Elementwise.isnan(values)).toLong();
    if (nans > 0) {
      facts.put("nan", nans + ", left out below");
    }
    if (nans < values.size()) {
      if (!values.dtype().isComplex()) {
        facts.put("min" + of, TensorData.format(Reductions.nanmin(values)));
        facts.put("max" + of, TensorData.format(Reductions.nanmax(values)));
      }
      facts.put("mean" + of, TensorData.format(Reductions.nanmean(values)));
    }
    facts.put("sum" + of, TensorData.format(Reductions.nansum(values)));
  }
}
