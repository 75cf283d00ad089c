package dev.tartan.io.internal.matlab;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Container;
import dev.tartan.io.internal.DenseMember;
import dev.tartan.io.internal.Entry;
import dev.tartan.io.internal.Member;
import dev.tartan.io.internal.Part;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.hdf5.Attributes;
import dev.tartan.io.internal.hdf5.Dataset;
import dev.tartan.io.internal.hdf5.Hdf5Object;
import dev.tartan.io.internal.hdf5.Tree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** MATLAB's variables in HDF5, whose axes are reversed and whose classes are attributes. */
final class Matlab73 implements Container {
  private static final String CLASS = "MATLAB_class";
  private static final String EMPTY = "MATLAB_empty";
  private static final String SPARSE = "MATLAB_sparse";

  private final Tree tree;

  Matlab73(Path file) throws IOException {
    tree = new Tree(file);
  }

  @Override
  public List<Entry> entries() {
    List<Entry> entries = new ArrayList<>();
    tree.walk(
        new Tree.Visitor() {
          @Override
          public boolean object(String name, Hdf5Object object) throws IOException {
            if (name.startsWith("#") || isStructure(object)) {
              return !name.startsWith("#");
            }
            entries.add(new Entry(name, member(name, object).toString(), true));
            return false;
          }

          @Override
          public void failure(Entry entry) {
            entries.add(entry);
          }
        });
    return entries;
  }

  @Override
  public Optional<Member> find(String spelling) throws IOException {
    String name = Matlab.entryName(spelling);
    Optional<Hdf5Object> found = tree.find(name).filter(object -> !isStructure(object));
    return found.isEmpty() ? Optional.empty() : Optional.of(member(name, found.get()));
  }

  private static boolean isStructure(Hdf5Object object) {
    return object.isGroup() && !new Attributes(object).has(SPARSE);
  }

  private Member member(String name, Hdf5Object object) throws IOException {
    Attributes attributes = new Attributes(object);
    String matlabClass = attributes.text(CLASS);
    ElementType declared =
        MatlabClass.named(matlabClass)
            .map(MatlabClass::type)
            .orElseThrow(
                () -> Matlab.notNumbers(matlabClass.isEmpty() ? "structure array" : matlabClass));
    if (object.isGroup()) {
      long height = (long) attributes.numbers(SPARSE).orElseThrow().numbers()[0];
      return new SparseColumns(
          height,
          part(name + "/jc", declared),
          part(name + "/ir", declared),
          as(declared, part(name + "/data", declared)));
    }
    DenseMember stored = new Dataset(object).member();
    if (attributes.has(EMPTY) && attributes.numbers(EMPTY).orElseThrow().numbers()[0] != 0) {
      // An empty array stores its shape.
      long[] shape =
          stored.range(0, Math.min(stored.shape()[0], 1 << 10), DType.INT64).toLongArray();
      if (Arrays.stream(shape).noneMatch(extent -> extent == 0)) {
        throw new BadFile("it is damaged: an empty array has the shape " + Axes.format(shape));
      }
      return new DenseMember(shape, declared, Part::empty);
    }
    return as(declared, stored).transposed();
  }

  /** A sparse matrix without entries lacks two of its parts. */
  private DenseMember part(String name, ElementType declared) throws IOException {
    Optional<Hdf5Object> found = tree.find(name);
    return found.isEmpty()
        ? new DenseMember(new long[] {0}, declared, Part::empty)
        : new Dataset(found.get()).member();
  }

  /** Logical values are stored as bytes; complex ones have the class of their parts. */
  private static DenseMember as(ElementType declared, DenseMember stored) {
    return declared.dtype() == DType.BOOL
        ? new DenseMember(stored.shape(), declared, stored.reader())
        : stored;
  }

  @Override
  public void close() {
    tree.close();
  }
}
