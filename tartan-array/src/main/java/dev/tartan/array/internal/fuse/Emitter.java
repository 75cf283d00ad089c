package dev.tartan.array.internal.fuse;

import static java.lang.classfile.TypeKind.INT;
import static java.lang.classfile.TypeKind.LONG;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;
import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.fuse.Instruction.Kind;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Writes a stage's {@link EmittedLoop} as a hidden class: loops over rows and columns, and the
 * pieces inside. A real value is one vector, a complex value two, and a BOOL value a mask.
 */
final class Emitter {
  /** The tartan command has the JIT compile classes with such names sooner. */
  private static final String NAME = "FusedLoops";

  /** The locals of the parameters of {@link EmittedLoop#run}. */
  private static final int WORDS = 1;

  private static final int SLOTS = 2;
  private static final int ROW = 3;
  private static final int ROWS = 4;
  private static final int COLUMN = 5;
  private static final int COLUMNS = 6;
  private static final int LANES = 7;
  private static final int NEEDED = 8;

  /** The JIT inlines no longer method, and so compiles the loop alone, with all of its budget. */
  private static final int NEVER_INLINED = 326;

  /** The most vectors in one turn of a loop. */
  private static final int MOST_UNROLLED = 4;

  private static final int NO_OVERLAP = -1;

  private final List<Instruction> lines;
  private final int lanes;
  private final DType maskType;
  private final CodeBuilder code;
  private final Pieces pieces;

  /** For each line, the locals of its value; and those of its slot's row and step to the next. */
  private final List<List<Integer>> values;

  private final int[] rowAddresses;
  private final int[] rowSteps;

  private Emitter(List<Instruction> lines, int width, CodeBuilder code) {
    this.lines = lines;
    this.code = code;
    lanes = Simd.VECTOR_BYTES / width;
    maskType =
        List.of(DType.INT8, DType.INT16, DType.FLOAT32, DType.FLOAT64)
            .get(Integer.numberOfTrailingZeros(width));
    pieces = new Pieces(code);
    values = new ArrayList<>(Collections.nCopies(lines.size(), List.of()));
    rowAddresses = new int[lines.size()];
    rowSteps = new int[lines.size()];
  }

  /** Synchronised, since the parsed pieces are not safe for several threads. */
  static synchronized EmittedLoop emit(List<Instruction> lines, int width) {
    List<ClassDesc> parameters = new ArrayList<>(List.of(CD_long.arrayType(), CD_int.arrayType()));
    parameters.addAll(Collections.nCopies(NEEDED - SLOTS, CD_int));
    byte[] bytes =
        ClassFile.of()
            .build(
                ClassDesc.of(Emitter.class.getPackageName(), NAME),
                type ->
                    type.withInterfaceSymbols(ClassDesc.of(EmittedLoop.class.getName()))
                        .withMethodBody(
                            INIT_NAME,
                            MTD_void,
                            ClassFile.ACC_PUBLIC,
                            c -> c.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                        .withMethodBody(
                            "run",
                            MethodTypeDesc.of(CD_long, parameters),
                            ClassFile.ACC_PUBLIC,
                            c -> new Emitter(lines, width, c).method()));
    try {
      Class<?> loop = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
      return (EmittedLoop) loop.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot define a fused loop", e);
    }
  }

  private void method() {
    for (int i = 0; i < NEVER_INLINED; i++) {
      code.nop();
    }
    readSlots();
    Label done = code.newLabel();
    Label nextRow = code.newBoundLabel();
    code.iload(ROW).iload(ROWS).if_icmpge(done);
    startRow();
    Label rowDone = code.newLabel();
    Label bulk = code.newLabel();
    code.goto_(bulk);
    Label nextVector = code.newBoundLabel();
    code.iload(COLUMN).iload(COLUMNS).if_icmpge(rowDone);
    vector();
    code.iload(COLUMN).iload(LANES).iadd().istore(COLUMN).goto_(nextVector);
    code.labelBinding(bulk);
    bulk(nextVector);
    code.labelBinding(rowDone);
    for (int line = 0; line < lines.size(); line++) {
      if (lines.get(line).usesSlot()) {
        code.lload(rowAddresses[line]).lload(rowSteps[line]).ladd().lstore(rowAddresses[line]);
      }
    }
    code.iconst_0().istore(COLUMN).iinc(ROW, 1).goto_(nextRow);
    code.labelBinding(done).loadConstant(EmittedLoop.DONE).lreturn();
  }

  private void readSlots() {
    int slot = 0;
    for (int line = 0; line < lines.size(); line++) {
      if (lines.get(line).usesSlot()) {
        code.aload(SLOTS).loadConstant(slot++).iaload();
        int word = pieces.keep(INT);
        code.aload(WORDS).iload(word).iconst_1().iadd().laload();
        rowSteps[line] = pieces.keep(LONG);
        code.aload(WORDS).iload(word).laload().lload(rowSteps[line]).iload(ROW).i2l().lmul().ladd();
        rowAddresses[line] = pieces.keep(LONG);
      }
    }
  }

  private void startRow() {
    for (int line = 0; line < lines.size(); line++) {
      Instruction instruction = lines.get(line);
      if (instruction.usesSlot()) {
        code.lload(rowAddresses[line]).loadConstant(Raw.ADDRESS).land().lstore(rowAddresses[line]);
      }
      if (instruction.kind() == Kind.REPEAT) {
        values.set(line, splice(instruction.type(), "repeat", List.of(rowAddresses[line])));
      }
    }
  }

  private void vector() {
    code.iload(COLUMN).iload(COLUMNS).iload(LANES).isub();
    code.invokestatic(
        ClassDesc.of(Math.class.getName()), "min", MethodTypeDesc.of(CD_int, CD_int, CD_int));
    code.loadConstant(Integer.MAX_VALUE).iand();
    int start = pieces.keep(INT);
    loadAndCompute(start, 0);
    stopUnlessInside();
    code.iload(COLUMN).iload(start).isub();
    int overlap = pieces.keep(INT);
    Label plain = code.newLabel();
    Label stored = code.newLabel();
    code.iload(overlap).ifeq(plain);
    store(start, 0, overlap);
    code.goto_(stored).labelBinding(plain);
    store(start, 0, NO_OVERLAP);
    code.labelBinding(stored);
  }

  /**
   * Takes several whole vectors at a time, and leaves the rest of the row to the loop at {@code
   * rest}. Without this, a short formula spends most of its time on addresses and counting.
   */
  private void bulk(Label rest) {
    int vectors = pieces.required.isEmpty() ? Cluster.spareCopies(lines, MOST_UNROLLED) : 0;
    if (vectors == 0) {
      code.goto_(rest);
      return;
    }
    // With a constant stride the JIT would compile the loop three times over.
    code.iload(LANES).loadConstant(vectors).imul();
    int stride = pieces.keep(INT);
    code.iload(COLUMNS).iload(stride).isub();
    int last = pieces.keep(INT);
    Label next = code.newBoundLabel();
    code.iload(COLUMN).iload(last).if_icmpgt(rest);
    code.iload(COLUMN).loadConstant(Integer.MAX_VALUE).iand();
    int start = pieces.keep(INT);
    for (int vector = 0; vector < vectors; vector++) {
      loadAndCompute(start, vector);
      store(start, vector, NO_OVERLAP);
    }
    code.iload(COLUMN).iload(stride).iadd().istore(COLUMN).goto_(next);
  }

  private void loadAndCompute(int start, int vector) {
    for (int line = 0; line < lines.size(); line++) {
      Instruction instruction = lines.get(line);
      if (instruction.kind() == Kind.LOAD) {
        values.set(line, splice(instruction.type(), "load", List.of(address(line, start, vector))));
      } else if (instruction.kind() == Kind.COMPUTE) {
        values.set(line, compute(instruction));
      }
    }
  }

  private List<Integer> compute(Instruction instruction) {
    DType from = lines.get(instruction.operands().getFirst()).type();
    DType to = instruction.type();
    List<Integer> arguments = new ArrayList<>();
    instruction.operands().forEach(operand -> arguments.addAll(values.get(operand)));
    if (instruction.op() != null) {
      return from == DType.BOOL
          ? pieces.splice(maskType, requireNonNull(Pieces.maskPiece(instruction.op())), arguments)
          : pieces.splice(from, instruction.op().label(), arguments);
    }
    if (from == to) {
      return arguments;
    }
    return from == DType.BOOL
        ? pieces.splice(to, "fromBool", arguments)
        : pieces.splice(from, to == DType.BOOL ? "toBool" : "toComplex", arguments);
  }

  private void stopUnlessInside() {
    if (pieces.required.isEmpty()) {
      return;
    }
    int inside = pieces.required.getFirst();
    for (int mask : pieces.required.subList(1, pieces.required.size())) {
      inside = splice(DType.BOOL, "and", List.of(inside, mask)).getFirst();
    }
    Label go = code.newLabel();
    int count = pieces.splice(maskType, "count", List.of(inside)).getFirst();
    code.iload(count).iload(NEEDED).if_icmpge(go);
    code.iload(ROW).i2l().loadConstant(Integer.SIZE).lshl().iload(COLUMN).i2l().lor().lreturn();
    code.labelBinding(go);
  }

  /** Lanes that overlap the vector before keep what it stored, which may have been their input. */
  private void store(int start, int vector, int overlap) {
    for (int line = 0; line < lines.size(); line++) {
      Instruction instruction = lines.get(line);
      if (instruction.kind() == Kind.STORE) {
        DType type = instruction.type();
        int address = address(line, start, vector);
        List<Integer> value = values.get(instruction.operands().getFirst());
        if (overlap != NO_OVERLAP) {
          List<Integer> arguments = new ArrayList<>(splice(type, "load", List.of(address)));
          arguments.addAll(value);
          arguments.add(overlap);
          value = splice(type, "join", arguments);
        }
        List<Integer> arguments = new ArrayList<>(value);
        arguments.addFirst(address);
        splice(type, "store", arguments);
      }
    }
  }

  private int address(int line, int column, int vector) {
    long bytes = lines.get(line).type().byteSize();
    code.lload(rowAddresses[line]).iload(column).i2l().loadConstant(bytes).lmul().ladd();
    code.loadConstant(bytes * lanes * vector).ladd();
    return pieces.keep(LONG);
  }

  private List<Integer> splice(DType type, String name, List<Integer> arguments) {
    return type == DType.BOOL
        ? pieces.splice(maskType, name + "Bool", arguments)
        : pieces.splice(type, name, arguments);
  }
}
