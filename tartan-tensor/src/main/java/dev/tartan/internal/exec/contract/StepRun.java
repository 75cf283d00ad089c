package dev.tartan.internal.exec.contract;

import static dev.tartan.plan.internal.program.Script.FEEDS;
import static dev.tartan.plan.internal.program.Script.PIECE;
import static dev.tartan.plan.internal.program.Script.RESULT;
import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.mapping.Reduction;
import dev.tartan.plan.internal.mapping.Rounds;
import dev.tartan.plan.internal.program.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The actions of one distributed product. The step's mapping alone makes it a 1-D, 2-D or 3-D
 * algorithm.
 */
final class StepRun extends ScriptRun<Step.Verb> {
  private final Arguments arguments;
  private final Step step;
  private final Rounds rounds;
  private final Feeder feeder;
  private final LocalProduct product;
  private final int[] labels;
  private final int panelAxis;
  private final List<SparseBlock> panels = new ArrayList<>();
  private @Nullable Overlap overlap;

  StepRun(Arguments arguments, Step step, Feeder feeder, Timeline timeline) {
    super(step.script(), step.stages(), timeline);
    this.arguments = arguments;
    this.step = step;
    this.rounds = step.rounds();
    this.feeder = feeder;
    this.product = new LocalProduct(arguments, step);
    this.labels = step.result().labels().toArray();
    this.panelAxis = step.outputPanelAxis();
  }

  @Override
  @Nullable Object perform(Step.Verb verb, int slot, long round) {
    return switch (verb) {
      case FETCH -> fetch(slot, round);
      case FETCH_NEXT -> round + 1 < rounds.count() ? fetch(slot, round + 1) : null;
      case VIEW -> product.view(term(FEEDS));
      case ALLOCATE -> Term.of(allocate(), labels);
      case RESERVE -> null;
      case WRITE -> {
        writing(fed(), round).run();
        yield term(RESULT);
      }
      case START_WRITING -> {
        List<Term> fed = fed();
        if (round + 1 < rounds.count()) {
          overlap = new Overlap(writing(fed, round));
        } else {
          writing(fed, round).run();
        }
        yield fed;
      }
      case AWAIT -> {
        requireNonNull(overlap).await();
        yield term(RESULT);
      }
      case MULTIPLY -> multiply(round);
      case MERGE ->
          round == 0 ? term(PIECE) : Addends.accumulate(term(RESULT), term(PIECE), arguments);
      case REDUCE -> sums(round).sum(term(slot));
      case COPY_PANEL -> {
        partOfResult(round).copyFrom(Shards.array(term(PIECE)));
        yield term(RESULT);
      }
      case APPEND_PANEL -> {
        panels.add(Shards.block(term(PIECE)));
        yield panels;
      }
      case JOIN_PANELS -> Term.of(SparseBlocks.concat(panels, panelAxis), labels);
      case SUM_EACH_SEGMENT -> segmentSums().ofEach(fed());
      case ADD_SEGMENTS ->
          Term.of(segmentSums().total((Strided) requireNonNull(held(PIECE))), labels);
    };
  }

  @Override
  void end() {
    if (overlap != null) {
      overlap.close();
    }
  }

  private Term fetch(int slot, long round) {
    return feeder.fetch(slot - FEEDS, round, position -> term(FEEDS + position));
  }

  private List<Term> fed() {
    List<Term> fed = new ArrayList<>(step.feeds().size());
    for (int position = 0; position < step.feeds().size(); position++) {
      fed.add(term(FEEDS + position));
    }
    return fed;
  }

  private Strided allocate() {
    Distribution result = step.result().distribution();
    if (panelAxis >= 0) {
      return arguments.world.newShard(arguments.dtype, result);
    }
    // A result that is neither sent nor made in rounds may lie as its kernel likes.
    return step.reduction().isNeeded() || rounds.label() >= 0
        ? sums(0).allocate()
        : product.allocate(fed(), result.localShape(arguments.world.rank()));
  }

  private Runnable writing(List<Term> fed, long round) {
    Strided out = partOfResult(round);
    return () -> product.dense(fed, out, panelAxis < 0 && round > 0);
  }

  /** What a round writes: its panel, or all if the rounds add up. */
  private Strided partOfResult(long round) {
    Strided result = Shards.array(term(RESULT));
    long start = rounds.start(round);
    return panelAxis < 0 ? result : result.slice(panelAxis, start, start + rounds.size(round));
  }

  private Term multiply(long round) {
    if (step.kernel() == Step.Kernel.SPARSE) {
      // The size of a sparse result is only a guess.
      return step.result().storage().sparse()
          ? arguments.world.fallible(() -> product.sparse(fed()))
          : product.sparse(fed());
    }
    Strided out = sums(round).allocate();
    product.dense(fed(), out, false);
    return Term.of(out, labels);
  }

  private PartialSums sums(long round) {
    Reduction whole = step.reduction();
    if (panelAxis < 0) {
      return new PartialSums(arguments, whole);
    }
    Distribution panel = rounds.evenPanelOf(whole.partial(), panelAxis, round);
    return new PartialSums(arguments, new Reduction(panel, whole.group(), whole.scatterAxis()));
  }

  private SegmentSums segmentSums() {
    return new SegmentSums(product, requireNonNull(step.segments()));
  }
}
