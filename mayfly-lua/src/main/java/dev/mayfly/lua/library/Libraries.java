package dev.mayfly.lua.library;

import dev.mayfly.lua.runtime.LuaVm;

/** Installs every library in a VM. None reaches a file, a process or a Java object. */
public final class Libraries {
  private Libraries() {}

  public static void install(LuaVm vm) {
    new BaseLibrary(vm).install();
    new StringLibrary(vm).install();
    long startNanos = System.nanoTime();
    LibraryTable os =
        new LibraryTable().numeric("clock", _ -> (System.nanoTime() - startNanos) / 1e9);
    vm.globals()
        .define("os", os.table)
        .define("coroutine", CoroutineLibrary.create(vm))
        .define("table", new TableLibrary(vm).create())
        .define("math", new MathLibrary(vm).create())
        .define("bit", BitLibrary.create())
        .define("struct", new StructLibrary(vm.budget()).create())
        .define("cjson", new JsonLibrary(vm).create())
        .define("cmsgpack", new MessagePackLibrary(vm.budget()).create());
  }
}
