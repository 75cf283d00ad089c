package dev.tartan.layout.internal;

import dev.tartan.layout.LayoutConversion;
import dev.tartan.layout.LinearLayout;
import dev.tartan.layout.LinearLayout.Dim;
import dev.tartan.layout.Mesh;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Who sends what to whom between two linear layouts over offset and the axes of one mesh. The
 * exchange is confined to the mesh axes that the conversion's quotient keeps.
 */
public final class LinearPlan {
  private final RankGroups groups;
  // From (offset, rank) in the target to (offset, rank) in the source.
  private final LinearLayout map;
  // How the bits of a target offset change the sender.
  private final XorSpan senders;
  // The steps, in the target and in the source, that stay within one piece.
  private final List<Long> targetBases;
  private final List<Long> sourceBases;

  /** Plans for layouts in the form of {@link LinearLayouts#onMesh}, whose rank bits may regroup. */
  public LinearPlan(LinearLayout source, LinearLayout target, Mesh mesh) {
    LayoutConversion conversion =
        LayoutConversion.between(regrouped(source, mesh), regrouped(target, mesh));
    groups =
        RankGroups.along(
            mesh,
            conversion.crossedLevels().reversed().stream()
                .filter(level -> !level.equals(LinearLayout.OFFSET))
                .mapToInt(mesh::axis)
                .toArray());
    Dim rank = new Dim("rank", mesh.size());
    map =
        conversion
            .map()
            .reshapeIns(target.inputs().getFirst(), rank)
            .reshapeOuts(source.inputs().getFirst(), rank);
    senders =
        new XorSpan(Arrays.stream(map.bases(LinearLayout.OFFSET)).mapToLong(y -> y[1]).toArray());
    // Steps that are short on either side come first: a copy then works in cache-sized tiles.
    targetBases =
        Arrays.stream(senders.kernel())
            .boxed()
            .sorted(Comparator.comparingLong(step -> Math.min(step, map.apply(step, 0)[0])))
            .toList();
    sourceBases = targetBases.stream().map(step -> map.apply(step, 0)[0]).toList();
  }

  private static LinearLayout regrouped(LinearLayout layout, Mesh mesh) {
    List<Dim> inputs = new ArrayList<>(List.of(layout.inputs().getFirst()));
    for (int axis = mesh.ndim() - 1; axis >= 0; axis--) {
      inputs.add(new Dim(mesh.names().get(axis), mesh.size(axis)));
    }
    return layout.reshapeIns(inputs.toArray(Dim[]::new));
  }

  /** The groups that no element leaves. */
  public RankGroups groups() {
    return groups;
  }

  /** The pieces that make up a rank's target buffer, its own among them. */
  public List<XorPiece> incoming(int receiver) {
    return Arrays.stream(groups.members(receiver))
        .mapToObj(sender -> piece(sender, receiver))
        .flatMap(Optional::stream)
        .toList();
  }

  /** The pieces that a rank sends to others. */
  public List<XorPiece> outgoing(int sender) {
    return Arrays.stream(groups.members(sender))
        .filter(receiver -> receiver != sender)
        .mapToObj(receiver -> piece(sender, receiver))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<XorPiece> piece(int sender, int receiver) {
    long first = senders.solve(map.apply(0, receiver)[1] ^ sender);
    if (first < 0) {
      return Optional.empty();
    }
    return Optional.of(
        new XorPiece(
            sender,
            receiver,
            new XorPiece.Offsets(map.apply(first, receiver)[0], sourceBases),
            new XorPiece.Offsets(first, targetBases)));
  }
}
