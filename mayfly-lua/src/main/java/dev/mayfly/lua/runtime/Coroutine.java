package dev.mayfly.lua.runtime;

import dev.mayfly.lua.value.Holder;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.Opaque;
import dev.mayfly.lua.value.Values;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A chain of interpreted frames that can be set aside and continued. */
public final class Coroutine implements Opaque, Holder {
  /**
   * The function that yields. The interpreter knows it by identity, so it is really called only
   * where Java frames are in the way.
   */
  public static final LuaFunction YIELD =
      _ -> {
        throw LuaError.operation("attempt to yield across metamethod/C-call boundary");
      };

  public enum Status {
    SUSPENDED,
    RUNNING,
    NORMAL,
    DEAD
  }

  private final Closure body;
  private @Nullable Frame suspended;
  private Status status = Status.SUSPENDED;

  /** A coroutine that will run {@code body}, which must be written in Lua. */
  public Coroutine(@Nullable Object body) {
    if (!(body instanceof Closure closure)) {
      throw LuaError.argument(0, "Lua function expected");
    }
    this.body = closure;
  }

  public Status status() {
    return status;
  }

  @Override
  public String typeName() {
    return "thread";
  }

  /** Continues a suspended coroutine, and returns what it yields or returns. */
  public @Nullable Object resume(@Nullable Object[] args) {
    LuaVm vm = body.routine.vm;
    vm.budget.enterNested();
    Coroutine resumer = vm.coroutine;
    Frame frame = suspended;
    if (frame == null) {
      frame = new Frame(body, args);
    } else {
      frame.receive(Values.results(args));
    }
    suspended = null;
    activate(vm, this, resumer, Status.NORMAL);
    try {
      return vm.interpreter.run(frame, this);
    } finally {
      activate(vm, resumer, this, suspended == null ? Status.DEAD : Status.SUSPENDED);
      vm.budget.leaveNested();
    }
  }

  void suspendAt(Frame frame) {
    suspended = frame;
  }

  @Override
  public void forEachHeld(Consumer<@Nullable Object> visitor) {
    visitor.accept(body);
    visitor.accept(suspended);
  }

  private static void activate(
      LuaVm vm, @Nullable Coroutine next, @Nullable Coroutine previous, Status statusOfPrevious) {
    vm.coroutine = next;
    if (next != null) {
      next.status = Status.RUNNING;
    }
    if (previous != null) {
      previous.status = statusOfPrevious;
    }
  }
}
