package dev.mayfly.lua.library;

import dev.mayfly.lua.runtime.Coroutine;
import dev.mayfly.lua.runtime.LuaVm;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.Values;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The table {@code coroutine}. */
final class CoroutineLibrary {
  private CoroutineLibrary() {}

  static LuaTable create(LuaVm vm) {
    return new LibraryTable()
        .function("create", args -> new Coroutine(Values.at(args, 0)))
        .function("resume", CoroutineLibrary::resume)
        .function("yield", Coroutine.YIELD)
        .function("status", args -> LuaString.of(status(coroutine(args))))
        .function("running", _ -> vm.coroutine())
        .function("wrap", args -> wrap(new Coroutine(Values.at(args, 0))))
        .table;
  }

  private static Coroutine coroutine(@Nullable Object[] args) {
    if (Values.at(args, 0) instanceof Coroutine coroutine) {
      return coroutine;
    }
    throw LuaError.argument(0, "coroutine expected");
  }

  private static String status(Coroutine coroutine) {
    return coroutine.status().name().toLowerCase(Locale.ROOT);
  }

  private static @Nullable Object resume(@Nullable Object[] args) {
    Coroutine coroutine = coroutine(args);
    try {
      return Values.results(Values.spread(true, proceed(coroutine, Values.rest(args, 1))));
    } catch (LuaError e) {
      return Values.results(false, BaseLibrary.caught(e));
    }
  }

  private static LuaFunction wrap(Coroutine coroutine) {
    return new BoundFunction(
        coroutine,
        args -> {
          try {
            return proceed(coroutine, args);
          } catch (LuaError e) {
            LuaString message = Values.toText(BaseLibrary.caught(e));
            throw message == null ? LuaError.of(e.value()) : LuaError.atLevel(message, 1);
          }
        });
  }

  private static @Nullable Object proceed(Coroutine coroutine, @Nullable Object[] args) {
    if (coroutine.status() != Coroutine.Status.SUSPENDED) {
      throw LuaError.of(LuaString.of("cannot resume " + status(coroutine) + " coroutine"));
    }
    return coroutine.resume(args);
  }
}
