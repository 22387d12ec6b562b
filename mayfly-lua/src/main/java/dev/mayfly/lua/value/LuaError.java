package dev.mayfly.lua.value;

import dev.mayfly.lua.value.Site.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Lua error on its way up the stack.
 *
 * <p>Whoever throws it knows what went wrong but not where. Each frame that it leaves reports
 * itself through {@link #leave}, which adds the variable's name and the position. Running code
 * therefore keeps no record of its callers.
 */
public final class LuaError extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final Site NATIVE = new Site("", 0, true, List.of());

  private transient @Nullable Object value;
  private transient @Nullable Wording wording;
  private transient @Nullable Site origin;
  private int level;
  private boolean onlyAtOperator;
  private boolean fatal;

  private interface Wording {
    String at(Site site);
  }

  private LuaError(@Nullable Object value, @Nullable Wording wording, int level) {
    super(null, null, false, false);
    this.value = value;
    this.wording = wording;
    this.level = level;
  }

  /** An error that carries {@code value} unchanged. */
  public static LuaError of(@Nullable Object value) {
    return new LuaError(value, null, 0);
  }

  /** An error that no {@code pcall} or coroutine stops. */
  public static LuaError fatal(@Nullable Object value) {
    LuaError error = of(value);
    error.fatal = true;
    return error;
  }

  /** A library function's complaint, which gets the position of its caller. */
  public static LuaError raised(String message) {
    return atLevel(LuaString.of(message), 1);
  }

  /** A message that gets the position of the frame {@code level} calls up. */
  public static LuaError atLevel(LuaString message, int level) {
    return new LuaError(message, null, level);
  }

  /** A failed operation, which has a position unless a library function applied it. */
  public static LuaError operation(String message) {
    LuaError error = raised(message);
    error.onlyAtOperator = true;
    return error;
  }

  /** An operand of the wrong type. A negative {@code index} is a value that no operand names. */
  public static LuaError operand(String action, @Nullable Object culprit, int index) {
    boolean calling = action.equals("call");
    String type = "a " + Values.typeName(culprit) + " value";
    Wording wording =
        site -> {
          Name name = site.isCall() == calling ? site.operand(index) : Name.NONE;
          return name.equals(Name.NONE)
              ? "attempt to " + action + " " + type
              : "attempt to "
                  + action
                  + " "
                  + name.kind()
                  + " '"
                  + name.name()
                  + "' ("
                  + type
                  + ")";
        };
    LuaError error = new LuaError(null, wording, 1);
    error.onlyAtOperator = !calling;
    return error;
  }

  /** A library function's refusal of the argument at {@code index}, counted from 0. */
  public static LuaError argument(int index, String problem) {
    Wording wording =
        site -> {
          Name function = site.isCall() ? site.operand(0) : Name.NONE;
          boolean method = function.kind().equals("method");
          String what =
              method && index == 0
                  ? "calling '" + function.name() + "' on bad self"
                  : "bad argument #"
                      + (method ? index : index + 1)
                      + " to '"
                      + function.name()
                      + "'";
          return what + " (" + problem + ")";
        };
    return new LuaError(null, wording, 1);
  }

  /** Notes that the error leaves a Lua function at {@code site}. */
  public LuaError leave(Site site) {
    if (origin == null) {
      origin = site;
    }
    word(site);
    if (--level == 0 && !(onlyAtOperator && site.isCall())) {
      value = LuaString.of(site.chunk() + ":" + site.line() + ": " + value);
    }
    return this;
  }

  /** Notes that the error leaves a frame without a position: Java code, or a tail call. */
  public LuaError leaveUnknown() {
    word(NATIVE);
    level--;
    return this;
  }

  /** What {@code pcall} hands to the script. */
  public @Nullable Object value() {
    word(NATIVE);
    return value;
  }

  /** The innermost place in a script that the error has passed. */
  public @Nullable Site origin() {
    return origin;
  }

  public boolean isFatal() {
    return fatal;
  }

  @Override
  public String getMessage() {
    LuaString text = Values.toText(value());
    return text != null ? text.toString() : "(a " + Values.typeName(value) + " value)";
  }

  private void word(Site site) {
    if (wording != null) {
      value = LuaString.of(wording.at(site));
      wording = null;
    }
  }
}
