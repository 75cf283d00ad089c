package dev.tartan.array.internal.fuse;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.elementwise.Op;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Copies the bytecode of the pieces that are generated from the operation table into a method. */
final class Pieces {
  private static final String PACKAGE = "dev/tartan/array/internal/simd/";
  private static final Map<DType, Map<String, MethodModel>> METHODS = new EnumMap<>(DType.class);

  /** The locals that hold the masks which the pieces have required so far. */
  final List<Integer> required = new ArrayList<>();

  private final CodeBuilder code;

  Pieces(CodeBuilder code) {
    this.code = code;
  }

  /** Returns the name of the piece that does an operation on BOOL to masks, if there is one. */
  static @Nullable String maskPiece(Op op) {
    return switch (op) {
      case LOGICAL_AND, BITWISE_AND, MULTIPLY -> "andBool";
      case LOGICAL_OR, BITWISE_OR, ADD -> "orBool";
      case LOGICAL_XOR, BITWISE_XOR -> "xorBool";
      case LOGICAL_NOT, BITWISE_INVERT -> "notBool";
      default -> null;
    };
  }

  /** Appends a piece whose arguments lie in some locals, and returns the locals of its results. */
  List<Integer> splice(DType type, String name, List<Integer> arguments) {
    MethodModel method = requireNonNull(methodsOf(type).get(name), name);
    Map<Integer, Integer> locals = new HashMap<>();
    int slot = 0;
    int argument = 0;
    for (ClassDesc parameter : method.methodTypeSymbol().parameterList()) {
      locals.put(slot, arguments.get(argument++));
      slot += TypeKind.from(parameter).slotSize();
    }
    List<Integer> results = new ArrayList<>();
    for (CodeElement element : method.code().orElseThrow()) {
      switch (element) {
        case LoadInstruction load ->
            code.loadLocal(load.typeKind(), requireNonNull(locals.get(load.slot())));
        case StoreInstruction store -> locals.put(store.slot(), keep(store.typeKind()));
        case InvokeInstruction call when call.owner().name().equalsString(PACKAGE + "Splice") ->
            (call.name().equalsString("give") ? results : required)
                .add(keep(TypeKind.from(call.typeSymbol().parameterType(0))));
        case ReturnInstruction _ -> {}
        default -> code.with(element);
      }
    }
    return results;
  }

  /** Moves the top of the stack to a new local. */
  int keep(TypeKind kind) {
    int local = code.allocateLocal(kind);
    code.storeLocal(kind, local);
    return local;
  }

  private static Map<String, MethodModel> methodsOf(DType type) {
    return METHODS.computeIfAbsent(type, Pieces::read);
  }

  private static Map<String, MethodModel> read(DType type) {
    String title = type.name().charAt(0) + type.numpyName().substring(1);
    String file = "/" + PACKAGE + title + "Pieces.class";
    try (InputStream in = requireNonNull(Pieces.class.getResourceAsStream(file), file)) {
      Map<String, MethodModel> methods = new HashMap<>();
      ClassFile parser =
          ClassFile.of(
              ClassFile.DebugElementsOption.DROP_DEBUG,
              ClassFile.LineNumbersOption.DROP_LINE_NUMBERS);
      for (MethodModel method : parser.parse(in.readAllBytes()).methods()) {
        methods.put(method.methodName().stringValue(), method);
      }
      return methods;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
