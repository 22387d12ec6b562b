package dev.mayfly.lua.value;

import java.util.List;

/**
 * The place in a script that an error passes.
 *
 * @param isCall whether a function is called here, as opposed to an operator applied
 * @param operands what the script calls each operand; that of a call is the function
 */
public record Site(String chunk, int line, boolean isCall, List<Name> operands) {
  /** A variable, such as the "local" named "x". */
  public record Name(String kind, String name) {
    /** The name of an intermediate value. */
    public static final Name NONE = new Name("", "?");
  }

  Name operand(int index) {
    return index >= 0 && index < operands.size() ? operands.get(index) : Name.NONE;
  }
}
