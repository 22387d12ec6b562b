package dev.mayfly.server.scripting;

import dev.mayfly.lua.value.LuaString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A loaded function library. */
@SuppressWarnings("ArrayRecordComponent")
record Library(String name, byte[] source, List<Member> functions) {
  record Member(Script script, @Nullable LuaString description) {}
}
