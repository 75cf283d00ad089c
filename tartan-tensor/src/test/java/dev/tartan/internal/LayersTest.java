package dev.tartan.internal;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.tartan.Tensor;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The layers of docs/architecture.md. */
class LayersTest {
  private static final String API = "dev.tartan";
  private static final String HANDLES = "dev.tartan.internal";
  private static final JavaClasses MODULE =
      new ClassFileImporter()
          .importUrl(Tensor.class.getProtectionDomain().getCodeSource().getLocation());

  /** Each uses only those after it. */
  private static final List<String> LAYERS =
      List.of(
          API,
          HANDLES + ".trace..",
          HANDLES + ".composite..",
          HANDLES + ".exec..",
          HANDLES + ".op..");

  @Test
  void aLayerUsesOnlyThoseBelowIt() {
    for (int layer = 1; layer < LAYERS.size(); layer++) {
      for (String above : LAYERS.subList(0, layer)) {
        noClasses()
            .that()
            .resideInAPackage(LAYERS.get(layer))
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(above, HANDLES)
            .allowEmptyShould(true)
            .check(MODULE);
      }
    }
  }

  @Test
  void everyClassIsInALayerOrImplementsASealedInterface() {
    classes()
        .that()
        .resideOutsideOfPackages(LAYERS.toArray(String[]::new))
        .and(describe("are not nested or descriptors", LayersTest::isNamedClass))
        .should()
        .implement(
            describe(
                "a sealed interface of the API",
                type -> type.getPackageName().equals(API) && type.reflect().isSealed()))
        .andShould()
        .resideInAPackage(HANDLES)
        .check(MODULE);
  }

  private static boolean isNamedClass(JavaClass type) {
    return type.isTopLevelClass() && !type.getSimpleName().endsWith("-info");
  }

  @Test
  void packagesFormNoCycle() {
    slices()
        .matching("dev.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(resideInAPackage(HANDLES), alwaysTrue())
        .check(MODULE);
  }

  @Test
  void onlyTheExecutorAgreesOnFailures() {
    noClasses()
        .that()
        .doNotHaveFullyQualifiedName(HANDLES + ".exec.common.Agreement")
        .should()
        .callMethodWhere(describe("agree", call -> call.getName().equals("agree")))
        .check(MODULE);
  }
}
