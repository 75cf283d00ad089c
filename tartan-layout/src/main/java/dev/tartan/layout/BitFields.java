package dev.tartan.layout;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;

/** One side of a linear layout: named dimensions packed into a long, the first in the low bits. */
record BitFields(List<LinearLayout.Dim> dims) {
  static final int MAX_BITS = 62;

  BitFields {
    dims = List.copyOf(dims);
    if (new HashSet<>(dims.stream().map(LinearLayout.Dim::name).toList()).size() != dims.size()) {
      throw new IllegalArgumentException("dimensions need distinct names: " + dims);
    }
    if (dims.stream().mapToInt(LinearLayout.Dim::bits).sum() > MAX_BITS) {
      throw new IllegalArgumentException("dimensions " + dims + " have more than 2^62 positions");
    }
  }

  List<String> names() {
    return dims.stream().map(LinearLayout.Dim::name).toList();
  }

  boolean has(String name) {
    return names().contains(name);
  }

  LinearLayout.Dim get(String name) {
    if (!has(name)) {
      throw new IllegalArgumentException("there is no dimension '" + name + "' among " + dims);
    }
    return dims.get(names().indexOf(name));
  }

  int bits() {
    return dims.stream().mapToInt(LinearLayout.Dim::bits).sum();
  }

  /** The bits of a dimension, or 0 if there is none of that name. */
  int bits(String name) {
    return has(name) ? get(name).bits() : 0;
  }

  int shift(String name) {
    return dims.subList(0, dims.indexOf(get(name))).stream().mapToInt(LinearLayout.Dim::bits).sum();
  }

  long field(long packed, String name) {
    return (packed >>> shift(name)) & (get(name).size() - 1);
  }

  long pack(long... values) {
    if (values.length != dims.size()) {
      throw new IllegalArgumentException(
          "expected one value for each of " + dims + ", but got " + values.length);
    }
    long packed = 0;
    for (int i = values.length - 1; i >= 0; i--) {
      LinearLayout.Dim dim = dims.get(i);
      if (values[i] < 0 || values[i] >= dim.size()) {
        throw new IllegalArgumentException(values[i] + " is out of range for dimension " + dim);
      }
      packed = (packed << dim.bits()) | values[i];
    }
    return packed;
  }

  long[] unpack(long packed) {
    long[] values = new long[dims.size()];
    long rest = packed;
    for (int i = 0; i < values.length; i++) {
      values[i] = rest & (dims.get(i).size() - 1);
      rest >>>= dims.get(i).bits();
    }
    return values;
  }

  /** Carries values over by name, dropping the dimensions and high bits that {@code to} lacks. */
  long repack(long packed, BitFields to) {
    long result = 0;
    for (LinearLayout.Dim dim : to.dims) {
      if (has(dim.name())) {
        result |= (field(packed, dim.name()) & (dim.size() - 1)) << to.shift(dim.name());
      }
    }
    return result;
  }

  /** The packed positions with one bit set, lowest first. */
  long[] units() {
    return IntStream.range(0, bits()).mapToLong(bit -> 1L << bit).toArray();
  }

  /** The named dimensions, in this side's own order. */
  BitFields only(Collection<String> names) {
    names.forEach(this::get);
    return new BitFields(dims.stream().filter(dim -> names.contains(dim.name())).toList());
  }

  BitFields without(Collection<String> names) {
    return new BitFields(dims.stream().filter(dim -> !names.contains(dim.name())).toList());
  }

  BitFields reordered(List<String> names) {
    if (names.size() != dims.size()) {
      throw new IllegalArgumentException(names + " is not an ordering of " + names());
    }
    return new BitFields(names.stream().map(this::get).toList());
  }

  BitFields reshaped(List<LinearLayout.Dim> newDims) {
    BitFields reshaped = new BitFields(newDims);
    if (reshaped.bits() != bits()) {
      throw new IllegalArgumentException("cannot reshape " + dims + " to " + newDims);
    }
    return reshaped;
  }

  BitFields flattened() {
    return dims.isEmpty()
        ? this
        : new BitFields(List.of(new LinearLayout.Dim(dims.getFirst().name(), 1L << bits())));
  }

  /** This side's dimensions, grown by those of the same name in {@code outer}; then its others. */
  BitFields times(BitFields outer) {
    if (bits() + outer.bits() > MAX_BITS) {
      throw new IllegalArgumentException(dims + " times " + outer.dims + " passes 2^62 positions");
    }
    List<LinearLayout.Dim> product = new ArrayList<>();
    for (LinearLayout.Dim dim : dims) {
      product.add(new LinearLayout.Dim(dim.name(), dim.size() << outer.bits(dim.name())));
    }
    product.addAll(outer.without(names()).dims);
    return new BitFields(product);
  }

  /** Throws unless {@code wider} has the same names, in any order, and no smaller sizes. */
  void requireFits(BitFields wider, String problem) {
    if (dims.size() != wider.dims.size()
        || !dims.stream().allMatch(d -> wider.has(d.name()) && d.bits() <= wider.bits(d.name()))) {
      throw new IllegalArgumentException(problem + ": " + dims + " do not fit " + wider.dims);
    }
  }
}
