package dev.mayfly.lua.compiler;

/**
 * What an {@link Instruction} does. Below, a, b and c are its operands, n is its number, and
 * "operands" as a list has its last one spread if the instruction says so. A result goes to the
 * target register.
 */
public enum Op {
  /** a */
  MOVE,
  /** A new cell that holds a. */
  NEW_CELL,
  /** What the cell a holds. */
  GET_CELL,
  /** Puts b into the cell a. */
  SET_CELL,
  /** The cell of upvalue n. */
  UPVALUE,
  /** The global named a. */
  GET_GLOBAL,
  /** Sets the global named a to b. */
  SET_GLOBAL,
  /** a[b] */
  GET,
  /** a[b] = c */
  SET,
  /** A table with room for n fields. */
  NEW_TABLE,
  /** A table of the operands. */
  NEW_LIST,
  /** Stores the operands after a in the table a, from position n + 1 on. */
  SET_ITEMS,
  /** Lua 5.0's {@code arg} table of the results a. */
  ARGUMENT_TABLE,
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  MODULO,
  POWER,
  NEGATE,
  NOT,
  LENGTH,
  CONCAT,
  /** A closure of child prototype n over the cells that are the operands. */
  CLOSURE,
  /** The arguments after the first n, as results. */
  VARARGS,
  /** Value n of the results a. */
  PICK,
  /** The first result of calling a with the other operands. */
  CALL,
  /** Like {@link #CALL}, but all the results. */
  CALL_ALL,
  /** Like {@link #CALL_ALL}, and the {@link #RETURN} that follows may be skipped. */
  TAIL_CALL,
  /** Returns the operands. */
  RETURN,
  JUMP,
  /** This and the comparisons jump if their outcome is the one that the instruction expects. */
  IS_TRUE,
  IS_EQUAL,
  IS_LESS,
  IS_AT_MOST,
  /** The head of loop n, whose label is its end. Every backward jump leads to one. */
  LOOP,
  /** a as a number, where it is a numeric loop's start, limit or step, by n. */
  FOR_BOUND,
  /** Jumps unless the counter a is within the limit b, in the direction of the step c. */
  FOR_TEST,
  /** A generic loop's cursor over the function a, the state b and the control value c. */
  CURSOR,
  /** Advances the cursor a, or jumps at its end. */
  ADVANCE,
  /** Value n of the cursor a. */
  ITEM;

  public boolean isCall() {
    return this == CALL || this == CALL_ALL || this == TAIL_CALL;
  }
}
