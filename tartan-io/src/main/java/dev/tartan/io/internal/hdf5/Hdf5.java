package dev.tartan.io.internal.hdf5;

import dev.tartan.io.internal.Container;
import dev.tartan.io.internal.DenseMember;
import dev.tartan.io.internal.Entry;
import dev.tartan.io.internal.Member;
import dev.tartan.io.internal.Packing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The datasets of an HDF5 file, and the variables of a netCDF-4 file. */
public final class Hdf5 implements Container {
  /** netCDF-4 hides a variable so if a dimension of other data has its name. */
  private static final String NOT_COORDINATES = "_nc4_non_coord_";

  private final Tree tree;
  private final Map<Hdf5File, Dimensions> dimensions = new HashMap<>();

  public Hdf5(Path path) throws IOException {
    tree = new Tree(path);
  }

  @Override
  public List<Entry> entries() {
    SortedMap<String, Entry> entries = new TreeMap<>();
    tree.walk(
        new Tree.Visitor() {
          @Override
          public boolean object(String name, Hdf5Object object) throws IOException {
            if (object.isDataset()) {
              Attributes attributes = new Attributes(object);
              String shown = name.replace(NOT_COORDINATES, "");
              if (!Dimensions.isBare(attributes)) {
                Entry entry = new Entry(shown, member(object).toString(), true);
                entries.put(shown, entry.labellingAxis(Dimensions.isScale(attributes)));
              } else {
                long length = dimensionsOf(object.file()).shapeOf(object)[0];
                entries.putIfAbsent(
                    name, new Entry(name, "a dimension of length " + length, false, true));
              }
            }
            return true;
          }

          @Override
          public void link(String name, Link link) {
            if (link instanceof Link.External(String file, String path)) {
              String target = Entry.printable(file + ":" + path);
              entries.put(name, new Entry(name, "a link to " + target, false));
            }
          }

          @Override
          public void failure(Entry entry) {
            entries.put(entry.name(), entry);
          }
        });
    return List.copyOf(entries.values());
  }

  @Override
  public Optional<Member> find(String name) throws IOException {
    Optional<Hdf5Object> found = tree.find(name.replaceFirst("[^/]*$", NOT_COORDINATES + "$0"));
    if (found.isEmpty()) {
      found = tree.find(name).filter(Hdf5Object::isDataset);
    }
    return found.isEmpty() ? Optional.empty() : Optional.of(member(found.get()));
  }

  private DenseMember member(Hdf5Object header) throws IOException {
    Dataset dataset = new Dataset(header);
    Attributes attributes = new Attributes(header);
    Dimensions netcdf = dimensionsOf(header.file());
    boolean isVariable = netcdf.isVariable(attributes);
    boolean isUnsigned = attributes.text("_Unsigned").equalsIgnoreCase("true");
    return dataset
        .member(isVariable ? netcdf.shapeOf(header) : dataset.shape())
        .packed(Packing.read(attributes::numbers, isVariable, isUnsigned));
  }

  private Dimensions dimensionsOf(Hdf5File file) {
    return dimensions.computeIfAbsent(file, _ -> new Dimensions(file, () -> datasetsOf(file)));
  }

  private Collection<Hdf5Object> datasetsOf(Hdf5File file) {
    List<Hdf5Object> datasets = new ArrayList<>();
    tree.walk(file, (_, object) -> !object.isDataset() || datasets.add(object));
    return datasets;
  }

  @Override
  public void close() {
    tree.close();
  }
}
