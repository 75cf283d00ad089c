package dev.tartan.io.internal.hdf5;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * netCDF-4's unlimited dimensions. Such a dimension is as long as its longest variable, and the
 * others read as if their missing records held the fill.
 */
final class Dimensions {
  private final Hdf5File file;
  private final Supplier<Collection<Hdf5Object>> datasets;
  private final boolean isNetcdfFile;
  private final Map<Long, Long> lengths = new HashMap<>();

  Dimensions(Hdf5File file, Supplier<Collection<Hdf5Object>> datasets) {
    this.file = file;
    this.datasets = datasets;
    isNetcdfFile = new Attributes(file.root()).has("_NCProperties");
  }

  static boolean isScale(Attributes attributes) {
    return attributes.text("CLASS").equals("DIMENSION_SCALE");
  }

  /** Whether a dataset stands for a dimension that has no coordinates. */
  static boolean isBare(Attributes attributes) {
    return attributes
        .text("NAME")
        .startsWith("This is a netCDF dimension but not a netCDF variable");
  }

  /** Whether netCDF wrote the dataset; plain HDF5 has dimension scales too, without this rule. */
  boolean isVariable(Attributes attributes) {
    return isNetcdfFile || isNetcdf(attributes) || hasNetcdfScale(attributes);
  }

  /** Old versions of netCDF mark only the scales. A dataset that was copied may refer to none. */
  private boolean hasNetcdfScale(Attributes attributes) {
    try {
      return Arrays.stream(attributes.scales())
          .anyMatch(
              scale -> scale != Hdf5File.NOWHERE && isNetcdf(new Attributes(file.object(scale))));
    } catch (RuntimeException _) {
      return false;
    }
  }

  /** Returns a variable's shape, as its dimensions say. */
  long[] shapeOf(Hdf5Object variable) {
    Space space = space(variable);
    long[] shape = space.shape().clone();
    boolean mayGrow = Arrays.stream(space.most()).anyMatch(most -> most == Space.UNLIMITED);
    long[] dimensions = mayGrow ? dimensionsOf(variable) : new long[0];
    for (int axis = 0; axis < Math.min(shape.length, dimensions.length); axis++) {
      if (space.most()[axis] == Space.UNLIMITED && dimensions[axis] != Hdf5File.NOWHERE) {
        shape[axis] = Math.max(shape[axis], length(dimensions[axis]));
      }
    }
    return shape;
  }

  private long length(long dimension) {
    if (lengths.isEmpty()) {
      for (Hdf5Object dataset : datasets.get()) {
        long[] shape = space(dataset).shape();
        long[] dimensions = dimensionsOf(dataset);
        for (int axis = 0; axis < Math.min(shape.length, dimensions.length); axis++) {
          lengths.merge(dimensions[axis], shape[axis], Math::max);
        }
      }
    }
    return lengths.getOrDefault(dimension, 0L);
  }

  /** A dimension is known by the address of its scale, which is its own first dimension. */
  private static long[] dimensionsOf(Hdf5Object dataset) {
    Attributes attributes = new Attributes(dataset);
    return isScale(attributes) ? new long[] {dataset.address()} : attributes.scales();
  }

  private static boolean isNetcdf(Attributes attributes) {
    return attributes.has("_Netcdf4Dimid")
        || attributes.has("_Netcdf4Coordinates")
        || isBare(attributes);
  }

  private Space space(Hdf5Object dataset) {
    return Space.read(file, dataset.get(Hdf5Object.SPACE));
  }
}
