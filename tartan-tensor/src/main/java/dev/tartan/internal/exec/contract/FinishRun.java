package dev.tartan.internal.exec.contract;

import static dev.tartan.plan.internal.program.Script.PIECE;
import static dev.tartan.plan.internal.program.Script.RESULT;
import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Mask;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.mapping.Spread;
import dev.tartan.plan.internal.program.Finish;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.spec.Labels;
import java.util.function.Supplier;

/** The actions that turn the last step's product into the result. */
final class FinishRun extends ScriptRun<Finish.Verb> {
  private final Arguments arguments;
  private final Program program;
  private final Supplier<Term> steps;
  private final Shards shards;
  private final Labels written;

  /** Where the result lies so far. */
  private Distribution place;

  FinishRun(Arguments arguments, Program program, Supplier<Term> steps, Timeline timeline) {
    super(program.finish().script(), program.finish().stages(), timeline);
    this.arguments = arguments;
    this.program = program;
    this.steps = steps;
    this.shards = new Shards(arguments.world);
    this.written = program.problem().equation().written();
    this.place = program.steps().getLast().result().distribution();
  }

  @Override
  Term perform(Finish.Verb verb, int slot, long round) {
    return switch (verb) {
      case COMPUTE -> steps.get();
      case ALIGN -> moveTo(spread().product());
      case FETCH_MASK ->
          shards.move(
              Masks.of(arguments, written.toArray()),
              requireNonNull(arguments.mask).distribution(),
              spread().result());
      case SPREAD -> spreadOut();
      case PLACE -> moveTo(program.distribution());
      case FETCH_ADDEND -> fetchAddend(requireNonNull(arguments.addend));
      case ADD ->
          Addends.add(
              Shards.relabelled(term(RESULT), term(PIECE).labels()), term(PIECE), arguments);
      case SPARSIFY -> Shards.sparsify(term(RESULT), arguments.zero());
    };
  }

  private Term moveTo(Distribution target) {
    Term moved = shards.move(term(RESULT), place, target);
    place = target;
    return moved;
  }

  private Term spreadOut() {
    Mask mask = arguments.mask == null ? null : new Mask(term(PIECE), arguments.complemented());
    place = spread().result();
    Spreading spreading = new Spreading(written, place, arguments.world.rank());
    return program.problem().keepsSparse()
        ? spreading.sparse(term(RESULT), mask, arguments.zero())
        : spreading.dense(term(RESULT), mask, arguments.zero());
  }

  /** Each axis has a label of its own, since the addend counts off the diagonal too. */
  private Term fetchAddend(Value addend) {
    Term own = Shards.of(addend, AxisLists.range(0, addend.ndim()));
    return shards.move(own, addend.distribution(), program.distribution());
  }

  private Spread spread() {
    return requireNonNull(program.finish().spread());
  }
}
