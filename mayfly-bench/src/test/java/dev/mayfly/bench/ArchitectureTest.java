package dev.mayfly.bench;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** The rules that hold across modules. They are checked here, where every module is visible. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.mayfly");

  @Test
  void dependenciesPointDown() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("bench")
        .definedBy("dev.mayfly.bench..")
        .layer("spring")
        .definedBy("dev.mayfly.spring..")
        .layer("cache")
        .definedBy("dev.mayfly.cache..")
        .layer("server")
        .definedBy("dev.mayfly.server..")
        .layer("lua")
        .definedBy("dev.mayfly.lua..")
        .layer("engine")
        .definedBy("dev.mayfly.engine..")
        .whereLayer("spring")
        .mayOnlyAccessLayers("cache")
        .whereLayer("cache")
        .mayNotAccessAnyLayer()
        .whereLayer("server")
        .mayOnlyAccessLayers("lua", "engine")
        .whereLayer("lua")
        .mayNotAccessAnyLayer()
        .whereLayer("engine")
        .mayNotAccessAnyLayer()
        .check(CLASSES);
  }

  @Test
  void rawMemoryStaysInOnePackage() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.mayfly.engine.memory")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.lang.foreign..", "sun.misc..", "jdk.internal..")
        .check(CLASSES);
  }

  @Test
  void theEngineAndLuaKnowNothingOfSockets() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.mayfly.engine..", "dev.mayfly.lua..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.netty..", "java.net..")
        .check(CLASSES);
  }
}
