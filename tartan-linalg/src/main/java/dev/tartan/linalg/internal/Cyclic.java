package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Strided;

/**
 * One rank's part of a matrix whose columns are dealt out in blocks. Every rank holds whole
 * columns, so pivoting and reflecting need no messages. A matrix that all ranks of a team hold
 * alike has the team of one rank.
 */
public final class Cyclic {
  private final Team team;
  private final Cycle cycle;
  private final Block local;

  Cyclic(Team team, Cycle cycle, Block local) {
    this.team = team;
    this.cycle = cycle;
    this.local = local;
  }

  /**
   * Takes this rank's columns, and copies them if asked or if BLAS cannot read them. Collective.
   */
  public static Cyclic of(Team team, Cycle cycle, Strided columns, boolean complex, boolean copy) {
    boolean usable = !copy && Block.fits(columns, complex);
    return new Cyclic(
        team, cycle, team.agree(() -> usable ? Block.of(columns) : Block.copyOf(columns, complex)));
  }

  /** Copies a matrix that is whole on this rank. */
  public static Cyclic whole(Strided matrix, boolean complex) {
    return whole(Block.copyOf(matrix, complex));
  }

  static Cyclic whole(Block matrix) {
    return new Cyclic(
        Team.ALONE, new Cycle(matrix.columns(), Math.max(1, matrix.columns()), 1), matrix);
  }

  /** Returns a matrix with this one's team, type and blocks, and arbitrary contents. Collective. */
  Cyclic another(int rows, int columns) {
    Cycle dealt = cycle.withExtent(columns);
    return new Cyclic(team, dealt, team.allocate(complex(), rows, dealt.count(team.rank())));
  }

  /** As {@link #another}, with ones on the diagonal and zeros elsewhere. Collective. */
  Cyclic identity(int rows, int columns) {
    Cyclic identity = another(rows, columns);
    identity.local.forColumns(
        j -> {
          identity.local.column(j).clear();
          identity.local.set(global(j), j, 1, 0);
        });
    return identity;
  }

  /** Returns whether every rank holds all of it. */
  public boolean isWhole() {
    return team.size() == 1;
  }

  public Cycle cycle() {
    return cycle;
  }

  /** Returns this rank's columns. */
  public Strided array() {
    return local.array();
  }

  Team team() {
    return team;
  }

  Block local() {
    return local;
  }

  boolean complex() {
    return local.complex();
  }

  int rows() {
    return local.rows();
  }

  int columns() {
    return cycle.extent();
  }

  boolean owns(int k) {
    return cycle.owner(k) == team.rank();
  }

  /** Counts this rank's columns to the left of a column of the whole. */
  int before(int column) {
    return cycle.before(column, team.rank());
  }

  int global(int localColumn) {
    return cycle.global(localColumn, team.rank());
  }

  /** Returns all rows of block k, which this rank owns. */
  Block block(int k) {
    int first = before(cycle.start(k));
    return local.columns(first, first + cycle.width(k));
  }

  /** Returns the diagonal on every rank. Collective. */
  Block diagonal() {
    int length = Math.min(rows(), columns());
    Block diagonal = Block.zeros(complex(), length, 1);
    for (int j = 0; j < before(length); j++) {
      diagonal.set(global(j), 0, local.re(global(j), j), local.im(global(j), j));
    }
    team.sum(diagonal);
    return diagonal;
  }

  void clearAboveDiagonal() {
    local.forColumns(j -> local.column(j).rows(0, Math.min(global(j), rows())).clear());
  }

  void release() {
    local.release();
  }
}
