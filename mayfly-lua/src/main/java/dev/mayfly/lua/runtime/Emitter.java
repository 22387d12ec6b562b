package dev.mayfly.lua.runtime;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.util.Objects.requireNonNull;

import dev.mayfly.lua.compiler.Instruction;
import dev.mayfly.lua.value.Values;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Moves Lua operands on and off the JVM's stack, and calls the runtime's methods with them. Each
 * register has two JVM locals, an object and a double, and {@link Flow} says which is in use.
 */
final class Emitter {
  static final int CLOSURE = 1;
  static final int ARGS = 2;
  static final int FRAME = 3;

  /** The instruction being executed, kept for the one exception handler that places errors. */
  static final int PC = 4;

  static final int SCRATCH = 5;
  private static final int FIRST_REGISTER = 6;

  private static final ClassValue<Map<String, Method>> METHODS =
      new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> owner) {
          return Stream.of(owner.getDeclaredMethods())
              .filter(method -> !Modifier.isPrivate(method.getModifiers()))
              .collect(Collectors.toMap(Method::getName, method -> method, (first, _) -> first));
        }
      };

  private final CodeBuilder out;
  private final Routine routine;
  private final Flow flow;
  private final List<Object> constants;
  private int pc;
  private boolean pcStored;

  Emitter(CodeBuilder out, Routine routine, Flow flow, List<Object> constants) {
    this.out = out;
    this.routine = routine;
    this.flow = flow;
    this.constants = constants;
  }

  /** Calls the one method of that name, whose arguments are on the stack. */
  static void invoke(CodeBuilder out, Class<?> owner, String name) {
    Method method = method(owner, name);
    MethodTypeDesc type =
        MethodTypeDesc.of(
            Jit.describe(method.getReturnType()),
            Stream.of(method.getParameterTypes()).map(Jit::describe).toList());
    Opcode instanceCall = owner.isInterface() ? Opcode.INVOKEINTERFACE : Opcode.INVOKEVIRTUAL;
    Opcode opcode = Modifier.isStatic(method.getModifiers()) ? Opcode.INVOKESTATIC : instanceCall;
    out.invoke(opcode, Jit.describe(owner), name, type, owner.isInterface());
  }

  void startInstruction(int at) {
    pc = at;
    pcStored = false;
  }

  /** Like {@link #invoke}, for a method that may throw a Lua error. */
  void invokeFallible(Class<?> owner, String name) {
    storePc();
    invoke(out, owner, name);
  }

  void storePc() {
    if (!pcStored) {
      out.loadConstant(pc).istore(PC);
      pcStored = true;
    }
  }

  /**
   * Calls a static method on the current instruction. Its parameter types say what it gets: the VM,
   * the running closure, the instruction's number for an int, the next operand for a double or an
   * object, and all remaining operands for an array.
   */
  void apply(Class<?> owner, String name) {
    Instruction at = routine.prototype.code[pc];
    int next = 0;
    for (Class<?> parameter : method(owner, name).getParameterTypes()) {
      if (parameter == LuaVm.class) {
        pushConstant(routine.vm, parameter);
      } else if (parameter == Closure.class) {
        out.aload(CLOSURE);
      } else if (parameter == int.class) {
        out.loadConstant(at.number());
      } else if (parameter == double.class) {
        pushNumber(at.operands[next++]);
      } else if (parameter == Object[].class) {
        pushList(next);
      } else {
        pushObject(at.operands[next++]);
        cast(parameter);
      }
    }
    invokeFallible(owner, name);
  }

  void pushConstant(Object value, Class<?> type) {
    if (!constants.contains(value)) {
      constants.add(value);
    }
    out.getstatic(Jit.GENERATED, Jit.fieldName(constants.indexOf(value)), CD_Object);
    cast(type);
  }

  /** Pushes an operand that {@link Flow} knows to be a number. */
  void pushNumber(int operand) {
    if (operand >= 0) {
      out.dload(numberSlot(operand));
    } else {
      out.loadConstant(Arithmetic.unbox(routine.prototype.constants[~operand]));
    }
  }

  void pushObject(int operand) {
    if (operand >= 0) {
      pushRegister(operand, flow.isNumber(pc, operand));
      return;
    }
    Object value = routine.prototype.constants[~operand];
    if (value == null) {
      out.aconst_null();
    } else {
      pushConstant(value, Object.class);
    }
  }

  /** Pushes a register as an object. */
  void pushRegister(int register, boolean unboxed) {
    if (unboxed) {
      out.dload(numberSlot(register));
      out.invokestatic(CD_Double, "valueOf", MethodTypeDesc.of(CD_Double, CD_double));
    } else {
      out.aload(objectSlot(register));
    }
  }

  /** Pushes an array of the current instruction's operands from {@code from} on. */
  void pushList(int from) {
    Instruction at = routine.prototype.code[pc];
    out.loadConstant(at.operands.length - from).anewarray(CD_Object);
    for (int i = from; i < at.operands.length; i++) {
      out.dup().loadConstant(i - from);
      pushObject(at.operands[i]);
      out.aastore();
    }
    if (at.spreads()) {
      invoke(out, Values.class, "spread");
    }
  }

  void store(int register, boolean unboxed) {
    if (unboxed) {
      out.dstore(numberSlot(register));
    } else {
      out.astore(objectSlot(register));
    }
  }

  private void cast(Class<?> type) {
    if (type != Object.class) {
      out.checkcast(Jit.describe(type));
    }
  }

  private static Method method(Class<?> owner, String name) {
    return requireNonNull(METHODS.get(owner).get(name), name);
  }

  private static int objectSlot(int register) {
    return FIRST_REGISTER + 3 * register;
  }

  private static int numberSlot(int register) {
    return objectSlot(register) + 1;
  }
}
