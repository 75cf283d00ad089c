package dev.tartan.io.internal.hdf5;

import dev.tartan.array.internal.Axes;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Checkpoint;
import dev.tartan.io.internal.DenseMember;
import dev.tartan.io.internal.Entry;
import dev.tartan.io.internal.binary.StoredArray;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What stays of a file to which a dataset is added. The file is written anew, so it may hold only
 * what the writer can make again: groups and contiguous datasets, without attributes.
 */
final class KeptDatasets implements Tree.Visitor {
  private final Checkpoint checkpoint;
  private final SortedMap<String, Kept> kept = new TreeMap<>();
  private final Set<String> groups = new HashSet<>();
  private final List<String> obstacles = new ArrayList<>();

  /** A dataset's type as the file encodes it, and its data. */
  record Kept(ByteBuffer type, StoredArray array) {}

  KeptDatasets(Checkpoint checkpoint) {
    this.checkpoint = checkpoint;
  }

  KeptDatasets readFrom(Path path) throws IOException {
    try (Tree tree = new Tree(path)) {
      tree.walk(this);
      boolean isAlone = kept.isEmpty() && obstacles.isEmpty();
      if (!isAlone && (tree.file().getUserBlockSize() > 0 || isAnnotated(tree.file().root()))) {
        obstacles.add("/");
      }
    }
    if (!obstacles.isEmpty()) {
      throw new BadFile(
          "adding to the file would lose the attributes, compression or links of %s; write to a new one"
              .formatted(BadFile.quote(obstacles.getFirst())));
    }
    for (String name : checkpoint.tensors().keySet()) {
      if (groups.contains(name)) {
        throw new BadFile(BadFile.quote(name) + " cannot be both an array and a group");
      }
    }
    return this;
  }

  SortedMap<String, Kept> datasets() {
    return kept;
  }

  Set<String> groups() {
    return groups;
  }

  @Override
  public boolean object(String name, Hdf5Object object) throws IOException {
    if (!checkpoint.keeps(name) && !(object.isGroup() && !checkpoint.isGroup())) {
      return false;
    }
    if (isAnnotated(object)) {
      obstacles.add(name);
    } else if (object.isGroup()) {
      groups.add(name);
    } else {
      DenseMember member = new Dataset(object).member();
      DenseMember.Extent extent = member.extent();
      if (extent != null || Axes.size(member.shape()) == 0) {
        long offset = extent == null ? 0 : extent.array().offset();
        StoredArray array = new StoredArray(member.type(), member.shape(), false, offset);
        kept.put(name, new Kept(object.get(Hdf5Object.TYPE), array));
      } else {
        obstacles.add(name);
      }
    }
    return true;
  }

  @Override
  public void link(String name, Link link) {
    if (checkpoint.keeps(name)) {
      obstacles.add(name);
    }
  }

  @Override
  public void failure(Entry entry) {
    obstacles.add(entry.name());
  }

  private static boolean isAnnotated(Hdf5Object object) {
    return object.has(Hdf5Object.COMMENT) || !new Attributes(object).isEmpty();
  }
}
