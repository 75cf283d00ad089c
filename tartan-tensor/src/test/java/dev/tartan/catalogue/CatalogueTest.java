package dev.tartan.catalogue;

import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.World;
import dev.tartan.array.DType;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CatalogueTest {
  /** They start a job or write to standard output. */
  private static final Set<String> NOT_SWEPT =
      Set.of("World.run(Ldev/tartan/World$Body;)V", "World.println(Ljava/lang/Object;)V");

  private static String signature(Method method) {
    MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
    return method.getDeclaringClass().getSimpleName()
        + "."
        + method.getName()
        + type.descriptorString();
  }

  private static Stream<Method> publicMethods() {
    return PublicApi.classes().stream()
        .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
        .filter(method -> Modifier.isPublic(method.getModifiers()) && !method.isSynthetic());
  }

  /** The methods that the lists' class files name, each overload for itself. */
  private static Set<String> called() throws IOException {
    Set<String> called = new HashSet<>();
    for (String list : PublicApi.classNames("test/java/dev/tartan/catalogue", "*Entries.java")) {
      try (InputStream code = Catalogue.class.getResourceAsStream(list + ".class")) {
        for (PoolEntry entry :
            ClassFile.of().parse(Objects.requireNonNull(code).readAllBytes()).constantPool()) {
          if (entry instanceof MemberRefEntry member) {
            String owner = member.owner().asSymbol().displayName();
            String method = "." + member.name().stringValue() + member.type().stringValue();
            called.add(owner + method);
            if (owner.equals("World")) {
              called.add("TensorFactory" + method);
            }
          }
        }
      }
    }
    return called;
  }

  @Test
  void everyPublicMethodIsCalled() throws IOException {
    Set<String> called = called();
    RegularEntries.METHODS.forEach(method -> called.add(signature(method)));
    called.addAll(NOT_SWEPT);
    List<String> missing =
        publicMethods()
            .map(CatalogueTest::signature)
            .filter(s -> !called.contains(s))
            .sorted()
            .toList();
    assertEquals(List.of(), missing, "add a line for each to a list in dev.tartan.catalogue");
  }

  @Test
  void everyPublicMethodHasAnEntryOfItsOwn() {
    Set<String> named = Catalogue.ALL.stream().map(Operation::method).collect(toSet());
    List<String> missing =
        publicMethods()
            .map(CatalogueTest::signature)
            .filter(s -> !NOT_SWEPT.contains(s) && !named.contains(s.substring(0, s.indexOf('('))))
            .sorted()
            .toList();
    assertEquals(List.of(), missing, "add a line for each to a list in dev.tartan.catalogue");
  }

  @Test
  void namesAreDistinct() {
    Set<String> seen = new HashSet<>();
    Catalogue.ALL.forEach(operation -> assertTrue(seen.add(operation.name()), operation.name()));
  }

  /** A sweep would pass an entry that is always refused. */
  @Test
  void everyEntryWorksOnDenseOrSparseOperands() {
    List<Operation> refused =
        Catalogue.ALL.stream()
            .filter(op -> isRefused(op, Storage.DENSE) && isRefused(op, Storage.SPARSE))
            .toList();
    assertEquals(List.of(), refused);
  }

  private static boolean isRefused(Operation operation, Storage storage) {
    Setting setting = new Setting(DType.FLOAT64, storage, Spread.WHOLE);
    return Outcome.of(() -> operation.apply(setting.operands(operation, World.local())))
        .refusal()
        .isPresent();
  }
}
