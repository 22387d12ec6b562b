package dev.mayfly.server.fuzz;

import dev.mayfly.server.aof.LogTarget;
import dev.mayfly.server.aof.ManifestTarget;
import dev.mayfly.server.rdb.PayloadTarget;
import dev.mayfly.server.rdb.SnapshotTarget;
import java.io.IOException;
import java.nio.file.Path;

/** Every fuzz target. */
enum Targets {
  RESP(_ -> new RequestTarget()),
  CONFIG(ConfigTarget::new),
  ACL(AclTarget::new),
  RESTORE(PayloadTarget::new),
  RDB(SnapshotTarget::new),
  LOG(LogTarget::new),
  MANIFEST(ManifestTarget::new),
  HLL(SketchTarget::new),
  LUA(_ -> new LuaSourceTarget()),
  PATTERN(_ -> LuaLibraryTarget.patterns()),
  CJSON(_ -> LuaLibraryTarget.json()),
  CMSGPACK(_ -> LuaLibraryTarget.messagePack()),
  STRUCT(_ -> LuaLibraryTarget.struct());

  interface Opener {
    /** The target may write in {@code folder}, and nowhere else. */
    Target open(Path folder) throws IOException;
  }

  @SuppressWarnings("ImmutableEnumChecker") // constructors, which hold no state
  final Opener opener;

  Targets(Opener opener) {
    this.opener = opener;
  }
}
