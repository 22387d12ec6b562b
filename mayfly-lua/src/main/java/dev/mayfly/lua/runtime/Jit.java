package dev.mayfly.lua.runtime;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.mayfly.lua.compiler.Prototype;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassHierarchyResolver.ClassHierarchyInfo;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a hidden class for one function or loop, which the JVM unloads with its script. The class
 * holds nothing that a script wrote but its logic: constants reach it as objects, in static fields
 * that the JVM treats as constant.
 */
final class Jit {
  static final ClassDesc GENERATED = ClassDesc.of(Jit.class.getPackageName(), "CompiledLua");

  /** HotSpot never compiles a longer method, and interprets it slower than we do. */
  private static final int MAX_METHOD_BYTES = 8000;

  /** Keeps the analysis small, and a method within the 64 KB of a class file. */
  private static final int MAX_INSTRUCTIONS_TIMES_REGISTERS = 2_000_000;

  private static final int MAX_REGISTERS = 120;

  private Jit() {}

  /** Translates a whole function, or returns null if it is too large. */
  static Code.@Nullable Function function(Routine routine) {
    MethodTypeDesc run =
        MethodTypeDesc.of(CD_Object, describe(Closure.class), CD_Object.arrayType());
    return translate(routine, Translator.WHOLE_FUNCTION, Code.Function.class, run);
  }

  /** Translates the loop whose head is at {@code pc}, or returns null if it is too large. */
  static Code.@Nullable Loop loop(Routine routine, int pc) {
    return translate(
        routine, pc, Code.Loop.class, MethodTypeDesc.of(CD_int, describe(Frame.class)));
  }

  static ClassDesc describe(Class<?> type) {
    return type.describeConstable().orElseThrow();
  }

  static String fieldName(int constant) {
    return "constant" + constant;
  }

  /** What a generated class's initializer reads its constants with. */
  static Object constant(MethodHandles.Lookup generated, int index) throws IllegalAccessException {
    return MethodHandles.classDataAt(generated, ConstantDescs.DEFAULT_NAME, Object.class, index);
  }

  private static <T extends Code> @Nullable T translate(
      Routine routine, int head, Class<T> kind, MethodTypeDesc run) {
    Prototype prototype = routine.prototype;
    if (prototype.registers > MAX_REGISTERS
        || (long) prototype.code.length * prototype.registers > MAX_INSTRUCTIONS_TIMES_REGISTERS) {
      return null;
    }
    Translator translator = new Translator(routine, head);
    if (translator.leastBytes() > MAX_METHOD_BYTES) {
      return null;
    }
    // Locals that merge are only ever used as Object, so no class need be loaded to type them.
    ClassHierarchyResolver flat =
        type -> ClassHierarchyInfo.ofClass(type.equals(CD_Object) ? null : CD_Object);
    ClassFile format = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(flat));
    byte[] bytes =
        format.build(
            GENERATED,
            type -> {
              type.withSuperclass(describe(kind));
              type.withMethodBody("run", run, 0, translator::translate);
              addInitializers(type, describe(kind), translator.constants.size());
            });
    var method = format.parse(bytes).methods().getFirst().findAttribute(Attributes.code());
    if (method.orElseThrow().codeLength() > MAX_METHOD_BYTES) {
      return null;
    }
    T code = kind.cast(instantiate(bytes, translator.constants));
    code.callsOut = translator.callsOut;
    return code;
  }

  private static void addInitializers(ClassBuilder type, ClassDesc parent, int constants) {
    type.withMethodBody(
        INIT_NAME,
        MTD_void,
        0,
        out -> out.aload(0).invokespecial(parent, INIT_NAME, MTD_void).return_());
    for (int i = 0; i < constants; i++) {
      type.withField(fieldName(i), CD_Object, ClassFile.ACC_STATIC | ClassFile.ACC_FINAL);
    }
    type.withMethodBody(
        CLASS_INIT_NAME,
        MTD_void,
        ClassFile.ACC_STATIC,
        out -> {
          for (int i = 0; i < constants; i++) {
            Emitter.invoke(out, MethodHandles.class, "lookup");
            Emitter.invoke(out.loadConstant(i), Jit.class, "constant");
            out.putstatic(GENERATED, fieldName(i), CD_Object);
          }
          out.return_();
        });
  }

  private static Object instantiate(byte[] bytes, List<Object> constants) {
    try {
      return MethodHandles.lookup()
          .defineHiddenClassWithClassData(bytes, constants, true)
          .lookupClass()
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("A translated script cannot be loaded", e);
    }
  }
}
